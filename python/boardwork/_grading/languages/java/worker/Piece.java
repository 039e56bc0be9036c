package boardwork;

import java.lang.reflect.*;
import java.util.*;

/**
 * The constructor and methods of one of the student's six piece classes, found by reflection. A
 * missing member is null.
 */
final class Piece {
  Method row, column, color, canMove, canKill;
  Constructor<?> constructor;
  /** For each parameter of the constructor: 0 for the row, 1 the column, 2 the colour. */
  final List<Integer> order;
  private final Aliases aliases;
  private final Object[] colors = new Object[2];
  /**
   * The methods that might be the colour's getter, whose name the assignment does not prescribe.
   */
  private final List<Method> colorGetters = new ArrayList<>();

  Piece(String name, Class<?> type, Aliases aliases) {
    this.aliases = aliases;
    order = aliases.getOrder(name);
    for (Constructor<?> each : type.getDeclaredConstructors()) {
      if (fits(each.getParameterTypes())) constructor = each;
    }
    if (constructor != null) constructor.setAccessible(true);
    Map<String, String> wanted = new HashMap<>();
    for (String each : List.of("getRow", "getColumn", "getColor", "canMove", "canKill")) {
      wanted.put(aliases.getMethodName(name, each), each);
    }
    for (Method each : listMethods(type)) {
      each.setAccessible(true);
      Class<?>[] takes = each.getParameterTypes();
      String shape = wanted.get(each.getName()) + "/" + takes.length;
      if (shape.equals("getRow/0")) row = each;
      if (shape.equals("getColumn/0")) column = each;
      if (shape.equals("getColor/0")) color = each;
      if (shape.equals("canMove/2") && isInt(takes[0]) && isInt(takes[1])) canMove = each;
      if (shape.equals("canKill/1") && takes[0].isAssignableFrom(type)
          && (canKill == null || takes[0].isInterface())) canKill = each;
      if (constructor != null && takes.length == 0 && each.getReturnType() == colorType()) {
        colorGetters.add(each);
      }
    }
  }

  private static boolean isInt(Class<?> type) {
    return type == int.class || type == Integer.class;
  }

  private boolean fits(Class<?>[] takes) {
    if (takes.length != 3) return false;
    Class<?> color = takes[order.indexOf(2)];
    return isInt(takes[order.indexOf(0)]) && isInt(takes[order.indexOf(1)])
        && (aliases.areColorsStrings() ? color == String.class : color.isEnum());
  }

  private Class<?> colorType() {
    return constructor.getParameterTypes()[order.indexOf(2)];
  }

  /**
   * The student's methods of a class that are not private, including inherited ones, in a fixed
   * order.
   */
  static Collection<Method> listMethods(Class<?> type) {
    List<Method> all = new ArrayList<>();
    for (Class<?> base = type; base != null; base = base.getSuperclass()) {
      all.addAll(Arrays.asList(base.getDeclaredMethods()));
    }
    all.addAll(Arrays.asList(type.getMethods()));
    Map<String, Method> found = new TreeMap<>();
    for (Method each : all) {
      boolean theirs = each.getDeclaringClass().getClassLoader() == type.getClassLoader();
      // Subclasses come first, so putIfAbsent keeps the overriding method.
      String signature = each.getName() + Arrays.toString(each.getParameterTypes());
      if (theirs && !each.isBridge() && !Modifier.isPrivate(each.getModifiers())) {
        found.putIfAbsent(signature, each);
      }
    }
    return found.values();
  }

  /** The student's value for black (0) or white (1): an enum constant or a string. */
  Object color(int number) {
    if (colors[number] == null) {
      String name = aliases.getColorName(number);
      colors[number] = name.intern();
      for (Object each : colorType().isEnum() ? colorType().getEnumConstants() : new Object[0]) {
        if (((Enum<?>) each).name().equals(name)) colors[number] = each;
      }
    }
    return colors[number];
  }

  /** 0 if a value is the student's black, 1 if it is their white, and otherwise -1. */
  int colorNumber(Object value) {
    return color(0).equals(value) ? 0 : color(1).equals(value) ? 1 : -1;
  }

  /**
   * The number of the colour that the getter returned, or -1. A getColor that is declared to return
   * a String is a slip of form, so its answer may be the name of the colour.
   */
  int readColor(Object value) {
    if (value instanceof String && colorType().isEnum() && color.getReturnType() == String.class) {
      for (int number = 0; number < 2; number++) {
        if (aliases.getColorName(number).equalsIgnoreCase((String) value)) return number;
      }
    }
    return colorNumber(value);
  }

  /**
   * Finds the colour's getter: the candidate that returns the colour that the piece was constructed
   * with, or else the last candidate.
   */
  Method findColorGetter(Object piece, int given) throws ReflectiveOperationException {
    for (Method each : colorGetters) {
      color = each;
      if (colorNumber(each.invoke(piece)) == given) break;
    }
    return color;
  }

  Object make(int row, int column, int color) throws ReflectiveOperationException {
    Object[] given = {row, column, color(color)};
    Object[] arguments = new Object[3];
    for (int i = 0; i < 3; i++) arguments[i] = given[order.get(i)];
    return constructor.newInstance(arguments);
  }
}
