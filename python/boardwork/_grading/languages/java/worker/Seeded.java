package boardwork;

import static boardwork.Protocol.*;

import java.lang.reflect.*;
import java.util.*;

/**
 * Changes an answer of the student's pieces where the parent says that a seeded fault applies.
 * suites/hooks.py inserts calls of this class's public methods into the student's sources, and
 * suites/runner.py describes the modes.
 */
public final class Seeded {
  /** The answers that the parent offers for one call: SeededAnswers in src/grading/seeds.rs. */
  private static final class Answers {
    Map<String, Integer> byMode = Map.of(), byFault = Map.of();
    boolean mayRaise;
  }

  private static final Answers NO_ANSWERS = new Answers();
  private static final Map<List<Object>, Answers> CACHE = new HashMap<>();
  /**
   * The depth of nested calls of the student's methods. Only the outermost call's answer is
   * changed.
   */
  private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);
  private static final ThreadLocal<Object> ANSWER = new ThreadLocal<>();
  private static Seeded current;

  final Set<Integer> faultsReached = new TreeSet<>();
  private final Channel parent;
  private final Aliases aliases;
  private final String mode;
  private final String fault;
  private final List<String> classNames = new ArrayList<>();
  private final Map<Class<?>, Piece> kinds = new HashMap<>();
  /**
   * For each piece: the row, column and colour that it was constructed with, and what its getters
   * returned just after that.
   */
  private final Map<Object, Object[][]> made = new IdentityHashMap<>();

  /** Starts a run of tests in this mode, with this seeded fault, or with -1 for none. */
  Seeded(Channel parent, Aliases aliases, String mode, int fault) {
    this.parent = parent;
    this.aliases = aliases;
    this.mode = mode;
    this.fault = String.valueOf(fault);
    for (String each : PIECES) classNames.add(aliases.getClassName(each));
    DEPTH.get()[0] = 0;
    current = this;
  }

  /**
   * Called at the start of a student's method. If this returns true, the method must return
   * {@link #answer} at once. Otherwise it runs as usual, and calls {@link #leave} at its end.
   */
  public static boolean enter(Object piece, String method, Object... arguments) {
    if (DEPTH.get()[0]++ > 0) return false;
    boolean goesOn = false;
    try {
      ANSWER.set(current.answer(piece, method, arguments));
      goesOn = ANSWER.get() == null;
    } finally {
      if (!goesOn) leave();
    }
    return !goesOn;
  }

  @SuppressWarnings("unchecked")
  public static <T> T answer() {
    return (T) ANSWER.get();
  }

  public static void leave() {
    DEPTH.get()[0]--;
  }

  /** A piece's constructor. */
  public interface Maker<C, T, E extends Exception> {
    T make(int row, int column, C color) throws E;
  }

  /**
   * Constructs a piece for a test. In the mode "right", this corrects a faulty constructor: it
   * succeeds exactly for the squares that the assignment allows.
   */
  public static <C, T, E extends Exception> T make(int row, int column, C color, Maker<C, T, E> maker) throws E {
    if (!current.mode.equals("right")) return maker.make(row, column, color);
    try {
      T piece = maker.make(row, column, color);
      if (current.allows(piece, row, column, color)) return piece;
    } catch (Exception refusal) {
      // The constructor may have refused a legal square. Build the piece on (3, 3) instead, and
      // record the requested square, from which its answers are then computed.
      T piece = maker.make(3, 3, color);
      if (!current.allows(piece, row, column, color)) throw refusal;
      made(piece, row, column, color);
      return piece;
    }
    throw new IllegalArgumentException("no such piece can be made");
  }

  private synchronized boolean allows(Object piece, int row, int column, Object color) {
    Piece kind = findKind(piece);
    if (kind == null || kind.colorNumber(color) < 0) return true;
    int number = classNames.indexOf(piece.getClass().getSimpleName());
    return !lookUp(List.of((int) GET_ROW, number, row, column, kind.colorNumber(color))).byMode.isEmpty();
  }

  public static void made(Object piece, Object... arguments) {
    DEPTH.get()[0]++;
    try {
      current.recordPiece(piece, arguments);
    } finally {
      leave();
    }
  }

  private synchronized void recordPiece(Object piece, Object[] arguments) {
    Piece kind = findKind(piece);
    if (kind == null) return;
    Object[] given = new Object[3];
    for (int i = 0; i < 3; i++) given[kind.order.get(i)] = arguments[i];
    made.put(piece, new Object[][] {given, readGetters(piece, kind)});
  }

  /**
   * The members of an object's piece class. Null if the object is not one of the six pieces, or its
   * class has no usable constructor.
   */
  private Piece findKind(Object piece) {
    if (piece == null) return null;
    if (!kinds.containsKey(piece.getClass())) {
      int number = classNames.indexOf(piece.getClass().getSimpleName());
      Piece kind = number < 0 ? null : new Piece(PIECES[number], piece.getClass(), aliases);
      kinds.put(piece.getClass(), kind == null || kind.constructor == null ? null : kind);
    }
    return kinds.get(piece.getClass());
  }

  private static Object[] readGetters(Object piece, Piece kind) {
    Method[] getters = {kind.row, kind.column, kind.color};
    Object[] values = new Object[3];
    for (int i = 0; i < 3; i++) {
      try {
        if (getters[i] != null) values[i] = getters[i].invoke(piece);
      } catch (ReflectiveOperationException unknown) {
        // The value stays null. No fault is then seeded, unless the constructor's arguments were
        // recorded.
      }
    }
    return values;
  }

  /**
   * A piece's row, column and colour: the constructor's arguments, or the getters' values if a test
   * has changed the piece since.
   */
  private List<Object> locate(Object piece) {
    Piece kind = findKind(piece);
    Object[][] known = made.get(piece);
    if (kind == null || known == null && isBeingMade(piece)) return List.of("unknown");
    Object[] place = readGetters(piece, kind);
    if (known != null && (mode.equals("right") || Arrays.equals(place, known[1]))) place = known[0];
    return Arrays.asList(place[0], place[1], kind.colorNumber(place[2]));
  }

  private static boolean isBeingMade(Object piece) {
    return StackWalker.getInstance().walk(frames -> frames.anyMatch(
        frame -> frame.getMethodName().equals("<init>")
            && frame.getClassName().equals(piece.getClass().getName())));
  }

  /** The answer that replaces the result of the student's method, or null to keep that result. */
  private synchronized Object answer(Object piece, String name, Object[] arguments) {
    Piece kind = findKind(piece);
    if (kind == null) return null;
    Method[] methods = {kind.row, kind.column, kind.color, kind.canMove, kind.canKill};
    for (int i = 0; i < methods.length; i++) {
      if (methods[i] == null || !methods[i].getName().equals(name)) continue;
      if (methods[i].getParameterCount() != arguments.length) continue;
      int operation = GET_ROW + i, number = classNames.indexOf(piece.getClass().getSimpleName());
      List<Object> call = new ArrayList<>(List.of(operation, number));
      call.addAll(locate(piece));
      for (Object each : arguments) {
        call.addAll(operation == CAN_KILL ? locate(each) : Arrays.asList(each));
      }
      Answers answers = lookUp(call);
      for (String each : answers.byFault.keySet()) faultsReached.add(Integer.valueOf(each));
      if (answers.byFault.containsKey(fault)) return decode(answers.byFault.get(fault), kind);
      if (!answers.byMode.containsKey(mode)) return null;
      if (mode.equals("right") && answers.mayRaise) letThrow(methods[i], piece, arguments);
      return decode(answers.byMode.get(mode), kind);
    }
    return null;
  }

  private static void letThrow(Method method, Object piece, Object[] arguments) {
    try {
      method.invoke(piece, arguments);
    } catch (ReflectiveOperationException thrown) {
      if (thrown.getCause() instanceof RuntimeException) throw (RuntimeException) thrown.getCause();
    }
  }

  private static Object decode(int word, Piece kind) {
    if (word == FALSE || word == TRUE) return word == TRUE;
    if (word == BLACK || word == WHITE) return kind.color(word - BLACK);
    return word >> 8;
  }

  /** Asks the parent about a call, which is an operation and its arguments, unless it is cached. */
  private Answers lookUp(List<Object> call) {
    for (Object each : call) {
      if (!(each instanceof Integer)) return NO_ANSWERS;
    }
    if (!CACHE.containsKey(call)) {
      CACHE.put(call, NO_ANSWERS);
      parent.send(Map.of("ask", call));
      List<Map<String, Object>> entries = Json.cast(parent.receive().get("calls"));
      for (Map<String, Object> entry : entries) {
        Answers answers = new Answers();
        answers.byMode = Json.cast(entry.get("by_mode"));
        answers.byFault = Json.cast(entry.get("by_fault"));
        answers.mayRaise = (Boolean) entry.get("may_raise");
        CACHE.put(Json.cast(entry.get("call")), answers);
      }
    }
    return CACHE.get(call);
  }
}
