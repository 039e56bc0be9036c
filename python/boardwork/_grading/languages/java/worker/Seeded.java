package boardwork;

import static boardwork.Protocol.*;

import java.lang.reflect.*;
import java.util.*;
import sun.reflect.ReflectionFactory;

/**
 * Changes an answer of the student's pieces where the parent says that a seeded fault applies.
 * suites/hooks.py inserts calls of this class's public methods into the student's sources, and
 * suites/runner.py describes the modes.
 *
 * <p>A test may make a million calls, so a call that has been looked up before must be cheap.
 */
public final class Seeded {
  /** What an instrumented method does: return the answer, or else run as usual and then leave. */
  public static final class Call {
    private final Object answer;

    private Call(Object answer) {
      this.answer = answer;
    }

    public boolean hasAnswer() {
      return answer != null;
    }

    @SuppressWarnings("unchecked")
    public <T> T answer() {
      return (T) answer;
    }

    public void leave() {
      if (this == OUTERMOST) IS_INSIDE.get()[0] = false;
    }
  }

  /** A piece's constructor. */
  public interface Maker<C, T, E extends Exception> {
    T make(int row, int column, C color) throws E;
  }

  private static final Call IGNORED = new Call(null), OUTERMOST = new Call(null);
  /** Whether a thread is inside one of the assignment's methods, whose nested calls are ignored. */
  private static final ThreadLocal<boolean[]> IS_INSIDE = ThreadLocal.withInitial(() -> new boolean[1]);
  /** The current run, or null while the student's classes are left alone. */
  private static volatile Seeded current;

  private final Oracle oracle;
  private final Aliases aliases;
  private final String mode;
  private final String fault;
  private final boolean isFaultInGetter;
  private final List<String> classNames = new ArrayList<>();
  private final Map<Class<?>, Piece> members = new HashMap<>();
  /**
   * For each piece whose getters are wrong: the place that it was constructed with, and what its
   * getters returned just after that. A place is a row, a column and a colour's number.
   */
  private final Map<Object, int[][]> misplaced = new IdentityHashMap<>();

  private Seeded(Oracle oracle, Aliases aliases, Map<String, Object> job) {
    this.oracle = oracle;
    this.aliases = aliases;
    mode = (String) job.get("mode");
    fault = String.valueOf(job.get("fault"));
    isFaultInGetter = (Boolean) job.get("is_fault_in_getter");
    for (String each : PIECES) classNames.add(aliases.getClassName(each));
  }

  /** Starts a run of tests, as the parent's "test" command describes it. */
  static void start(Oracle oracle, Aliases aliases, Map<String, Object> job) {
    IS_INSIDE.get()[0] = false;
    current = job.get("mode").equals("plain") ? null : new Seeded(oracle, aliases, job);
  }

  /** Leaves the student's classes alone for the rest of a run. */
  static void stop() {
    current = null;
  }

  /** Called at the start of each method that has the name of one of the assignment's. */
  public static Call enter(Object piece, String method, Object... arguments) {
    Seeded run = current;
    boolean[] isInside = IS_INSIDE.get();
    if (run == null || isInside[0]) return IGNORED;
    Call call = IGNORED;
    isInside[0] = true;
    try {
      return call = run.answer(piece, method, arguments);
    } finally {
      isInside[0] = call == OUTERMOST;
    }
  }

  /** Called at the end of a piece's constructor. */
  public static void made(Object piece, Object... arguments) {
    Seeded run = current;
    if (run == null) return;
    boolean[] isInside = IS_INSIDE.get();
    boolean wasInside = isInside[0];
    isInside[0] = true;
    try {
      run.record(piece, arguments);
    } finally {
      isInside[0] = wasInside;
    }
  }

  /**
   * Constructs a piece for a test. In the mode "right", this corrects a faulty constructor: it
   * succeeds exactly for the squares that the assignment allows.
   */
  public static <C, T, E extends Exception> T make(
      int row, int column, C color, Class<T> type, Maker<C, T, E> maker) throws E {
    Seeded run = current;
    if (run == null || !run.mode.equals("right") || run.numberColor(color) < 0) {
      return maker.make(row, column, color);
    }
    int kind = run.classNames.indexOf(type.getSimpleName());
    Oracle.Answers square = run.oracle.lookUp(GET_ROW, kind, row, column, run.numberColor(color));
    T piece;
    try {
      piece = maker.make(row, column, color);
    } catch (Throwable refusal) {
      if (square == null || square.mayRaise) throw refusal;
      // The piece's answers are computed from the recorded place, so it needs no data of its own.
      piece = makeWithoutConstructor(type);
      made(piece, row, column, color);
    }
    if (square == null) throw new IllegalArgumentException("no such piece can be made");
    return piece;
  }

  private static <T> T makeWithoutConstructor(Class<T> type) {
    try {
      return type.cast(ReflectionFactory.getReflectionFactory()
          .newConstructorForSerialization(type, Object.class.getConstructor()).newInstance());
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private synchronized void record(Object piece, Object[] arguments) {
    Object[] values = new Object[3];
    for (int i = 0; i < 3; i++) values[findMembers(piece).order.get(i)] = arguments[i];
    int[] given = encodePlace(values[0], values[1], values[2]), read = readGetters(piece);
    if (given == null || Arrays.equals(given, read)) misplaced.remove(piece);
    else misplaced.put(piece, new int[][] {given, read});
  }

  /** The members of a piece's class, which may also be a test's own subclass of a base class. */
  private Piece findMembers(Object piece) {
    Piece found = members.get(piece.getClass());
    if (found == null) {
      int kind = classNames.indexOf(piece.getClass().getSimpleName());
      found = new Piece(PIECES[Math.max(kind, 0)], piece.getClass(), aliases);
      members.put(piece.getClass(), found);
    }
    return found;
  }

  /** The place that an object's getters return, or null if it has no such getters. */
  private int[] readGetters(Object piece) {
    Piece own = findMembers(piece);
    if (own.row == null || own.column == null || own.color == null) return null;
    try {
      return encodePlace(own.row.invoke(piece), own.column.invoke(piece), own.color.invoke(piece));
    } catch (ReflectiveOperationException thrown) {
      return null;
    }
  }

  private int[] encodePlace(Object row, Object column, Object color) {
    int number = numberColor(color);
    if (!(row instanceof Integer && column instanceof Integer) || number < 0) return null;
    return new int[] {(Integer) row, (Integer) column, number};
  }

  /** 0 if a value is the student's black, 1 if it is their white, and otherwise -1. */
  private int numberColor(Object color) {
    Object name = color instanceof Enum ? ((Enum<?>) color).name() : color;
    return aliases.getColorName(0).equals(name) ? 0 : aliases.getColorName(1).equals(name) ? 1 : -1;
  }

  /** A piece's place: the constructor's arguments, unless a test has changed the piece since. */
  private int[] locate(Object piece) {
    if (piece == null) return null;
    int[] read = readGetters(piece);
    int[][] known = misplaced.isEmpty() ? null : misplaced.get(piece);
    return known != null && (mode.equals("right") || Arrays.equals(read, known[1])) ? known[0] : read;
  }

  private synchronized Call answer(Object piece, String name, Object[] arguments) {
    Piece own = findMembers(piece);
    Method[] methods = {own.row, own.column, own.color, own.canMove, own.canKill};
    for (int i = 0; i < methods.length; i++) {
      Method method = methods[i];
      if (method == null || !method.getName().equals(name)) continue;
      if (method.getParameterCount() != arguments.length) continue;
      Oracle.Answers answers = lookUp(GET_ROW + i, piece, arguments);
      if (answers == null) break;
      Integer word = answers.byFault.get(fault);
      if (word == null) {
        word = answers.byMode.get(mode);
        if (word == null) return isFaultInGetter ? IGNORED : OUTERMOST;
        if (mode.equals("right") && answers.mayRaise && method == own.canMove) letThrow(method, piece, arguments);
      }
      return new Call(decode(word, method.getReturnType()));
    }
    // The call is an overload, or its answer is open. The calls that it makes may still be seeded.
    return IGNORED;
  }

  private Oracle.Answers lookUp(int operation, Object piece, Object[] arguments) {
    int kind = classNames.indexOf(piece.getClass().getSimpleName());
    int[] at = locate(piece);
    if (at == null) return null;
    // The getters are the same for every kind, so a test's own subclass passes for the first.
    if (arguments.length == 0) return oracle.lookUp(operation, Math.max(kind, 0), at[0], at[1], at[2]);
    int[] to = operation == CAN_KILL ? locate(arguments[0]) : readSquare(arguments);
    if (kind < 0 || to == null) return null;
    int[] call = Arrays.copyOf(new int[] {operation, kind, at[0], at[1], at[2]}, 5 + to.length);
    System.arraycopy(to, 0, call, 5, to.length);
    return oracle.lookUp(call);
  }

  private static int[] readSquare(Object[] arguments) {
    boolean isSquare = arguments[0] instanceof Integer && arguments[1] instanceof Integer;
    return isSquare ? new int[] {(Integer) arguments[0], (Integer) arguments[1]} : null;
  }

  private static void letThrow(Method method, Object piece, Object[] arguments) {
    try {
      method.invoke(piece, arguments);
    } catch (ReflectiveOperationException thrown) {
      if (thrown.getCause() instanceof RuntimeException) throw (RuntimeException) thrown.getCause();
    }
  }

  private Object decode(int word, Class<?> type) {
    if (word == FALSE || word == TRUE) return word == TRUE;
    if (word != BLACK && word != WHITE) return word >> 8;
    for (Object each : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
      if (numberColor(each) == word - BLACK) return each;
    }
    return aliases.getColorName(word - BLACK).intern();
  }
}
