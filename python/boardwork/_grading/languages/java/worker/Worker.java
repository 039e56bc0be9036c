package boardwork;

import static boardwork.Protocol.*;

import java.io.*;
import java.lang.reflect.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Function;

/**
 * Makes the calls that the parent asks for on a Java submission, and says what it saw. It holds no
 * rules. docs/architecture.md describes the exchange.
 *
 * <p>The arguments are the exchange file, then the names of the submission's classes.
 */
public final class Worker {
  /** What one of the six classes offers. A member that it lacks is null. */
  private static final class Piece {
    Constructor<?> constructor;
    final Object[] colors = new Object[2];
    /** The assignment does not name the colour's getter. These could be it. */
    final List<Method> colorGetters = new ArrayList<>();
    Method row, column, color, canMove, canKill;

    Piece(Class<?> type) {
      for (Constructor<?> each : type.getDeclaredConstructors()) {
        Class<?>[] takes = each.getParameterTypes();
        if (takes.length == 3 && isInt(takes[0]) && isInt(takes[1]) && takes[2].isEnum()) {
          constructor = each;
          each.setAccessible(true);
        }
      }
      for (Method each : methods(type)) {
        each.setAccessible(true);
        Class<?>[] takes = each.getParameterTypes();
        String shape = each.getName() + "/" + takes.length;
        if (shape.equals("getRow/0")) row = each;
        if (shape.equals("getColumn/0")) column = each;
        if (shape.equals("canMove/2") && isInt(takes[0]) && isInt(takes[1])) canMove = each;
        if (shape.equals("canKill/1") && takes[0].isAssignableFrom(type)
            && (canKill == null || takes[0].getSimpleName().equals("ChessPiece"))) canKill = each;
        boolean givesColor = constructor != null && takes.length == 0
            && each.getReturnType() == constructor.getParameterTypes()[2];
        if (shape.equals("getColor/0")) color = each;
        if (givesColor) colorGetters.add(each);
      }
    }

    /** Takes the method that returns the colour that a piece was given, or else any. */
    Method findColorGetter(Object piece, int given) throws ReflectiveOperationException {
      for (Method each : colorGetters) {
        color = each;
        if (each.invoke(piece) == colors[given]) break;
      }
      return color;
    }

    Object make(int row, int column, int color) throws ReflectiveOperationException {
      if (colors[color] == null) {
        for (Object each : constructor.getParameterTypes()[2].getEnumConstants()) {
          if (((Enum<?>) each).name().equals(color == 0 ? "BLACK" : "WHITE")) colors[color] = each;
        }
      }
      return constructor.newInstance(row, column, colors[color]);
    }
  }

  private final Map<String, Class<?>> classes = new TreeMap<>();
  private final Piece[] pieces = new Piece[PIECES.length];
  private final Piece[] kinds = new Piece[2];
  private final int[] given = new int[2];
  private final Object[] objects = new Object[2];

  private Worker(List<String> names) {
    for (String name : names) {
      try {
        Class<?> type = Class.forName(name, false, Worker.class.getClassLoader());
        classes.putIfAbsent(type.getSimpleName(), type);
      } catch (ClassNotFoundException | LinkageError missing) {
        // The parent reports each class that it needs and does not find in the outline.
      }
    }
    for (int i = 0; i < pieces.length; i++) {
      if (classes.containsKey(PIECES[i])) pieces[i] = new Piece(classes.get(PIECES[i]));
    }
  }

  private static boolean isInt(Class<?> type) {
    return type == int.class || type == Integer.class;
  }

  /** The student's methods that a test beside the class could call, in a fixed order. */
  private static List<Method> methods(Class<?> type) {
    Set<Method> all = new HashSet<>(Arrays.asList(type.getMethods()));
    for (Class<?> base = type; base != null; base = base.getSuperclass()) {
      all.addAll(Arrays.asList(base.getDeclaredMethods()));
    }
    List<Method> found = new ArrayList<>();
    for (Method each : all) {
      boolean theirs = each.getDeclaringClass().getClassLoader() == Worker.class.getClassLoader();
      if (theirs && !Modifier.isPrivate(each.getModifiers())) found.add(each);
    }
    found.sort(Comparator.comparing(Method::toString));
    return found;
  }

  private static String quote(Object value) {
    StringBuilder text = new StringBuilder("\"");
    for (char c : String.valueOf(value).toCharArray()) {
      if (text.length() > 600) break;
      boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
      if (plain) text.append(c);
      else text.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
    }
    return text.append('"').toString();
  }

  private static <T> String list(Collection<T> items, Function<T, String> name) {
    StringJoiner joined = new StringJoiner(",", "[", "]");
    for (T item : items) joined.add(quote(name.apply(item)));
    return joined.toString();
  }

  private static String parameters(Executable member) {
    StringJoiner joined = new StringJoiner(", ", "(", ")");
    for (Class<?> type : member.getParameterTypes()) {
      joined.add(type.getName().startsWith("java.awt") ? type.getName() : type.getSimpleName());
    }
    return joined.toString();
  }

  private String outline() {
    StringJoiner all = new StringJoiner(",", "{\"classes\":{", "}}");
    Class<?> common = classes.get("ChessPiece");
    for (Class<?> type : classes.values()) {
      List<Field> constants = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
      constants.removeIf(field -> !field.isEnumConstant());
      all.add(quote(type.getSimpleName())
          + ":{\"kind\":" + quote(type.isEnum() ? "enum" : type.isInterface() ? "interface" : "class")
          + ",\"methods\":" + list(methods(type), Method::getName)
          + ",\"signatures\":" + list(methods(type),
              m -> m.getReturnType().getSimpleName() + " " + m.getName() + parameters(m))
          + ",\"constructors\":" + list(Arrays.asList(type.getDeclaredConstructors()), Worker::parameters)
          + ",\"constants\":" + list(constants, Field::getName)
          + ",\"implements\":" + (common == null || common.isAssignableFrom(type)) + "}");
    }
    return all.toString();
  }

  private Object call(int op, int k, int a, int b, int c, int d) throws ReflectiveOperationException {
    if (op == LOAD) return this;
    if (op == NEW_PIECE) {
      kinds[k] = pieces[a];
      given[k] = d;
      objects[k] = null;
      return objects[k] = pieces[a].make(b, c, d);
    }
    Piece kind = kinds[k];
    Method method = op == GET_ROW ? kind.row : op == GET_COLUMN ? kind.column : op == GET_COLOR ? kind.color
        : op == CAN_MOVE ? kind.canMove : kind.canKill;
    if (op == GET_COLOR && method == null) method = kind.findColorGetter(objects[k], given[k]);
    if (method == null) throw NO_METHOD;
    if (op == CAN_MOVE) return method.invoke(objects[0], a, b);
    return op == CAN_KILL ? method.invoke(objects[0], objects[1]) : method.invoke(objects[k]);
  }

  private static final NoSuchMethodException NO_METHOD = new NoSuchMethodException();

  private static int encode(Object value) {
    if (value instanceof Boolean) return (Boolean) value ? TRUE : FALSE;
    if (value instanceof Integer && (Integer) value >= 0 && (Integer) value < 8) {
      return NUMBER + (Integer) value;
    }
    String name = value instanceof Enum ? ((Enum<?>) value).name() : "";
    return name.equals("BLACK") ? BLACK : name.equals("WHITE") ? WHITE : value == null ? NOTHING : TRUTHY;
  }

  private static String show(Object value) {
    if (value instanceof Boolean) return value.toString();
    if (value instanceof Enum) return "Color." + ((Enum<?>) value).name();
    if (value instanceof String) return "\"" + value + "\"";
    if (value == null || value instanceof Integer) return String.valueOf(value);
    return "a value of type " + value.getClass().getSimpleName();
  }

  private String describe(Throwable error) {
    String file = "";
    int line = 0;
    for (StackTraceElement frame : error.getStackTrace()) {
      if (frame.getModuleName() == null && !frame.getClassName().startsWith("boardwork.")
          && frame.getFileName() != null) {
        file = frame.getFileName();
        line = frame.getLineNumber();
        break;
      }
    }
    return "{\"type\":" + quote(error.getClass().getSimpleName())
        + ",\"message\":" + quote(error.getMessage() == null ? "" : error.getMessage())
        + ",\"file\":" + quote(file) + ",\"line\":" + line + "}";
  }

  /** Writes each answer as soon as it is known, so the parent can tell which call is stuck. */
  private String run(MappedByteBuffer exchange, int size) {
    byte[] calls = new byte[6 * size];
    exchange.position(size);
    exchange.get(calls);
    Object result = null;
    Throwable error = null;
    for (int i = 0, at = 0; i < size; i++, at += 6) {
      try {
        result = call(calls[at], calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4], calls[at + 5]);
        error = null;
        exchange.put(i, (byte) encode(result));
      } catch (Throwable thrown) {
        error = thrown.getCause() == null ? thrown : thrown.getCause();
        if (error instanceof OutOfMemoryError) {
          exchange.put(i, OUT_OF_MEMORY);
          Runtime.getRuntime().halt(1);
        }
        exchange.put(i, (byte) (RAISED + Math.floorMod(error.getClass().getName().hashCode(), 224)));
      }
    }
    StringJoiner getters = new StringJoiner(",", ",\"getters\":{", "}}");
    for (int i = 0; i < pieces.length; i++) {
      if (pieces[i] != null && pieces[i].color != null) {
        getters.add(quote(PIECES[i]) + ":" + quote(pieces[i].color.getName()));
      }
    }
    if (error != null) return "{\"error\":" + describe(error) + getters;
    return "{\"value\":" + quote(show(result)) + getters;
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream replies = System.out;
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    PrintStream errors = System.err;
    // After System.exit the JVM lingers. Closing both ends of the pipe tells the parent at once.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      replies.close();
      errors.close();
    }));
    System.setIn(InputStream.nullInputStream());
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    // If the parent goes, so does this process, even from an endless loop.
    BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    new Thread(() -> {
      try {
        for (String line; (line = requests.readLine()) != null; ) inbox.add(line);
      } catch (IOException closed) {
        // The same as the end of the input.
      }
      Runtime.getRuntime().halt(0);
    }).start();

    try (FileChannel file = new RandomAccessFile(arguments[0], "rw").getChannel()) {
      MappedByteBuffer exchange = file.map(FileChannel.MapMode.READ_WRITE, 0, file.size());
      Worker worker = new Worker(Arrays.asList(arguments).subList(1, arguments.length));
      for (String reply = worker.outline(); ; ) {
        replies.print(reply + "\n");
        replies.flush();
        reply = worker.run(exchange, Integer.parseInt(inbox.take().split(" ")[1]));
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
