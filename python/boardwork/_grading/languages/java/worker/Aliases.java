package boardwork;

import java.util.*;

/** The names that a solution uses in place of the assignment's. See run/aliases.py. */
final class Aliases {
  private final Map<String, String> classes;
  private final Map<String, Map<String, String>> methods;
  private final Map<String, List<Integer>> orders;
  private final List<Map<String, String>> colors;

  /** Reads the aliases from the parent's "bind" command. */
  Aliases(Map<String, Object> command) {
    Map<String, Object> fields = Json.cast(command.get("aliases"));
    classes = Json.cast(fields.get("classes"));
    methods = Json.cast(fields.get("methods"));
    orders = Json.cast(fields.get("orders"));
    colors = Json.cast(fields.get("colors"));
  }

  String getClassName(String piece) {
    return classes.getOrDefault(piece, piece);
  }

  String getMethodName(String piece, String method) {
    return methods.getOrDefault(piece, Map.of()).getOrDefault(method, method);
  }

  /** A number for each parameter of a constructor: 0 for the row, 1 the column, 2 the colour. */
  List<Integer> getOrder(String piece) {
    return orders.getOrDefault(piece, List.of(0, 1, 2));
  }

  /** The constant's name, or the string, for black (0) or white (1). */
  String getColorName(int color) {
    return colors.get(color).get("name");
  }

  boolean areColorsStrings() {
    return colors.get(0).get("owner") == null;
  }
}
