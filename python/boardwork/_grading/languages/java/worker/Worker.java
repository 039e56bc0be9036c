package boardwork;

import static boardwork.Protocol.*;

import java.io.RandomAccessFile;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.*;

/**
 * The worker for a Java submission: makes the calls that the parent requests, and reports the
 * answers without judging them. run/worker.py describes the messages.
 *
 * <p>The arguments are the file for requests and answers, then the names of the submission's
 * classes.
 */
public final class Worker {
  private static final NoSuchMethodException NO_METHOD = new NoSuchMethodException();

  private final Map<String, Class<?>> classes = new TreeMap<>();
  private final Piece[] pieces = new Piece[PIECES.length];
  // By slot: the object, its class and the colour that it was given.
  private final Object[] objects = new Object[2];
  private final Piece[] kinds = new Piece[2];
  private final int[] given = new int[2];

  private Worker(List<String> names) {
    for (String name : names) {
      try {
        Class<?> type = Class.forName(name, false, Worker.class.getClassLoader());
        classes.putIfAbsent(type.getSimpleName(), type);
      } catch (ClassNotFoundException | LinkageError missing) {
        // Skip the class. The parent reports any required class that is missing.
      }
    }
  }

  private void bind(Aliases aliases) {
    for (int i = 0; i < pieces.length; i++) {
      Class<?> type = classes.get(aliases.getClassName(PIECES[i]));
      pieces[i] = type == null ? null : new Piece(PIECES[i], type, aliases);
    }
  }

  private static Object outline(Executable member, String returns) {
    List<String> names = new ArrayList<>(), types = new ArrayList<>();
    for (Parameter each : member.getParameters()) {
      Class<?> type = each.getType();
      names.add(each.getName());
      types.add(type.getName().startsWith("java.awt") ? type.getName() : type.getSimpleName());
    }
    return Map.of("name", member.getName(), "returns", returns, "names", names, "types", types,
        "owner", member.getDeclaringClass().getSimpleName());
  }

  private Object outline(Class<?> type) {
    List<Object> methods = new ArrayList<>(), constructors = new ArrayList<>();
    List<String> constants = new ArrayList<>(), bases = new ArrayList<>();
    for (Method each : Piece.listMethods(type)) {
      methods.add(outline(each, each.getReturnType().getSimpleName()));
    }
    for (Constructor<?> each : type.getDeclaredConstructors()) constructors.add(outline(each, ""));
    for (Field each : type.getDeclaredFields()) {
      if (each.isEnumConstant()) constants.add(each.getName());
    }
    for (Class<?> each : classes.values()) {
      if (each.isAssignableFrom(type)) bases.add(each.getSimpleName());
    }
    String kind = type.isEnum() ? "enum" : type.isInterface() ? "interface" : "class";
    return Map.of("kind", kind, "methods", methods, "constructors", constructors,
        "constants", constants, "bases", bases, "is_abstract", Modifier.isAbstract(type.getModifiers()));
  }

  private Object outline() {
    Map<String, Object> all = new TreeMap<>();
    for (Class<?> type : classes.values()) all.put(type.getSimpleName(), outline(type));
    return Map.of("classes", all);
  }

  private Object call(int op, int slot, int a, int b, int c, int d) throws ReflectiveOperationException {
    if (op == LOAD) return this;
    if (op == NEW_PIECE) {
      kinds[slot] = pieces[a];
      given[slot] = d;
      objects[slot] = null;
      return objects[slot] = pieces[a].make(b, c, d);
    }
    Piece kind = kinds[slot];
    Method method = op == GET_ROW ? kind.row : op == GET_COLUMN ? kind.column
        : op == GET_COLOR ? kind.color : op == CAN_MOVE ? kind.canMove : kind.canKill;
    if (op == GET_COLOR && method == null) method = kind.findColorGetter(objects[slot], given[slot]);
    if (method == null) throw NO_METHOD;
    if (op == CAN_MOVE) return method.invoke(objects[slot], a, b);
    return op == CAN_KILL ? method.invoke(objects[slot], objects[1]) : method.invoke(objects[slot]);
  }

  private static long makeWord(byte code, int value) {
    return code | Integer.toUnsignedLong(value) << 8;
  }

  private long encode(int op, int slot, Object value) {
    if (op == LOAD || op == NEW_PIECE) return TRUTHY;
    if (value instanceof Boolean) return (Boolean) value ? TRUE : FALSE;
    if (value instanceof Integer && (Integer) value >= 0 && (Integer) value < 8) {
      return makeWord(NUMBER, (Integer) value);
    }
    int color = op == GET_COLOR ? kinds[slot].readColor(value) : -1;
    if (color >= 0) return color == 0 ? BLACK : WHITE;
    if (value == null) return NOTHING;
    return makeWord(value instanceof String ? TEXT : TRUTHY, show(value).hashCode());
  }

  private static String show(Object value) {
    if (value instanceof Enum) return "Color." + ((Enum<?>) value).name();
    if (value instanceof String) return "\"" + value + "\"";
    if (value == null || value instanceof Integer || value instanceof Boolean) return "" + value;
    return "a value of type " + value.getClass().getSimpleName();
  }

  /**
   * Hashes an exception's type and the student's line that threw it, so that repeats of one error
   * give the same answer. A stack overflow's line is arbitrary, and is left out.
   */
  private static int hashError(Throwable error) {
    StackTraceElement frame =
        error instanceof StackOverflowError ? null : Channel.findOrigin(error);
    String place = frame == null ? "" : frame.getFileName() + ":" + frame.getLineNumber();
    return (error.getClass().getName() + place).hashCode();
  }

  /**
   * Makes a batch of calls. Each answer is written at once, so that after a timeout the parent can
   * tell which call hung.
   */
  private Object run(ByteBuffer exchange, int count) {
    byte[] calls = new byte[6 * count];
    exchange.order(ByteOrder.nativeOrder()).position(8 * count);
    exchange.get(calls);
    Object result = null;
    Throwable error = null;
    long answer = 0;
    for (int i = 0, at = 0; i < count; i++, at += 6) {
      try {
        result = call(calls[at], calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4], calls[at + 5]);
        error = null;
        answer = encode(calls[at], calls[at + 1], result);
      } catch (Throwable thrown) {
        error = thrown.getCause() == null ? thrown : thrown.getCause();
        answer = error instanceof OutOfMemoryError
            ? OUT_OF_MEMORY : makeWord(RAISED, hashError(error));
      }
      exchange.putLong(8 * i, answer);
      if (answer == OUT_OF_MEMORY) Runtime.getRuntime().halt(1);
    }
    Map<String, String> getters = new TreeMap<>();
    for (int i = 0; i < pieces.length; i++) {
      if (pieces[i] != null && pieces[i].color != null) getters.put(PIECES[i], pieces[i].color.getName());
    }
    if (error != null) return Map.of("error", Channel.describe(error), "getters", getters);
    String value = answer == BLACK ? "Color.BLACK" : answer == WHITE ? "Color.WHITE" : show(result);
    return Map.of("value", value, "getters", getters);
  }

  public static void main(String[] arguments) throws Exception {
    Channel parent = new Channel();
    try (FileChannel file = new RandomAccessFile(arguments[0], "rw").getChannel()) {
      Worker worker = new Worker(Arrays.asList(arguments).subList(1, arguments.length));
      Object outline = worker.outline();
      parent.send(Map.of("ready", true));
      parent.send(outline);
      while (true) {
        Map<String, Object> message = parent.receive();
        if (message.get("command").equals("bind")) {
          worker.bind(new Aliases(message));
        } else {
          ByteBuffer exchange = file.map(FileChannel.MapMode.READ_WRITE, 0, file.size());
          parent.send(worker.run(exchange, (Integer) message.get("count")));
        }
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
