package boardwork;

import java.util.*;

/** Reads and writes one line of JSON, as maps, lists, booleans, integers, strings and null. */
final class Json {
  private final String text;
  private int at;

  private Json(String text) {
    this.text = text;
  }

  /** Parses a message of the parent's, which is always valid and has no fractions. */
  static Map<String, Object> parse(String line) {
    return cast(new Json(line).readValue());
  }

  /** Casts a parsed JSON value, unchecked, to the type that the caller expects. */
  @SuppressWarnings("unchecked")
  static <T> T cast(Object value) {
    return (T) value;
  }

  private Object readValue() {
    char first = peek();
    if (first == '"') return readString();
    if (first == '[' || first == '{') {
      List<Object> items = new ArrayList<>();
      for (at++; peek() != ']' && peek() != '}'; ) items.add(readValue());
      at++;
      if (first == '[') return items;
      Map<Object, Object> map = new HashMap<>();
      for (int i = 0; i < items.size(); i += 2) map.put(items.get(i), items.get(i + 1));
      return map;
    }
    int start = at;
    while (",]}".indexOf(text.charAt(at)) < 0) at++;
    String word = text.substring(start, at);
    if (first == 'n') return null;
    return first == 't' || first == 'f' ? (Object) Boolean.valueOf(word) : Integer.valueOf(word);
  }

  /** Skips spaces, commas and colons, and returns the next character without consuming it. */
  private char peek() {
    while (" ,:".indexOf(text.charAt(at)) >= 0) at++;
    return text.charAt(at);
  }

  private String readString() {
    StringBuilder value = new StringBuilder();
    for (at++; text.charAt(at) != '"'; at++) {
      if (text.charAt(at) != '\\') {
        value.append(text.charAt(at));
      } else if (text.charAt(++at) == 'u') {
        value.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
        at += 4;
      } else {
        value.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at))));
      }
    }
    at++;
    return value.toString();
  }

  /** A value as JSON in ASCII. Long strings are cut. */
  static String write(Object value) {
    if (value instanceof Map) {
      StringJoiner all = new StringJoiner(",", "{", "}");
      for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
        all.add(write(each.getKey()) + ":" + write(each.getValue()));
      }
      return all.toString();
    }
    if (value instanceof Collection) {
      StringJoiner all = new StringJoiner(",", "[", "]");
      for (Object each : (Collection<?>) value) all.add(write(each));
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
