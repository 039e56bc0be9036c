package boardwork;

import java.util.*;

/** Writes maps, collections, booleans, integers and text as one line of JSON in ASCII. */
final class Json {
  static String of(Object value) {
    if (value instanceof Map) {
      StringJoiner all = new StringJoiner(",", "{", "}");
      for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
        all.add(of(each.getKey()) + ":" + of(each.getValue()));
      }
      return all.toString();
    }
    if (value instanceof Collection) {
      StringJoiner all = new StringJoiner(",", "[", "]");
      for (Object each : (Collection<?>) value) all.add(of(each));
      return all.toString();
    }
    return value instanceof String ? quote((String) value) : String.valueOf(value);
  }

  private static String quote(String value) {
    StringBuilder text = new StringBuilder("\"");
    for (char c : value.toCharArray()) {
      if (text.length() > 600) break;
      boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
      if (plain) text.append(c);
      else text.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
    }
    return text.append('"').toString();
  }
}
