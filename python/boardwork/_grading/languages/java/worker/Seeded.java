package boardwork;

import static boardwork.Protocol.*;

import java.lang.reflect.*;
import java.util.*;

/**
 * Changes an answer of the student's pieces where the parent says that a seeded fault applies.
 * hooks.py puts the calls of the public methods into the sources, and run/testing.py has the modes.
 */
public final class Seeded {
  /** As in src/grading/seeds.rs. With no right answer, the assignment leaves it open. */
  private static final class Verdict {
    int right;
    boolean mayRaise;
    final Map<Integer, Integer> wrong = new HashMap<>();
  }

  private static final Map<String, Verdict> VERDICTS = new HashMap<>();
  /** How many of the student's methods are under way. Their calls of each other are left alone. */
  private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);
  private static final ThreadLocal<Object> ANSWER = new ThreadLocal<>();
  private static Seeded current;

  final Set<Integer> faultsMet = new TreeSet<>();
  private final Channel parent;
  private final Map<String, String> names;
  private final String mode;
  private final int fault;
  private final List<String> classNames = new ArrayList<>();
  private final Map<Class<?>, Piece> kinds = new HashMap<>();
  /** For each piece: the row, column and colour that it was given, and what its getters said then. */
  private final Map<Object, Object[][]> made = new IdentityHashMap<>();

  /** Starts a run. */
  Seeded(Channel parent, Map<String, String> names, String mode, int fault) {
    this.parent = parent;
    this.names = names;
    this.mode = mode;
    this.fault = fault;
    for (String each : PIECES) classNames.add(names.getOrDefault(each, each));
    DEPTH.get()[0] = 0;
    current = this;
  }

  /** Whether the method is to return {@link #answer}. If not, it calls {@link #leave} at its end. */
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

  /** With the answers put right, just those pieces are made that the assignment allows. */
  public static <C, T, E extends Exception> T make(int row, int column, C color, Maker<C, T, E> maker) throws E {
    if (!current.mode.equals("right")) return maker.make(row, column, color);
    try {
      T piece = maker.make(row, column, color);
      if (current.allows(piece, row, column, color)) return piece;
    } catch (Exception refusal) {
      // Its answers will be those for the square that it was given.
      T piece = maker.make(3, 3, color);
      if (!current.allows(piece, row, column, color)) throw refusal;
      made(piece, row, column, color);
      return piece;
    }
    throw new IllegalArgumentException("no such piece can be made");
  }

  private synchronized boolean allows(Object piece, int row, int column, Object color) {
    Piece kind = kind(piece);
    if (kind == null || kind.colorNumber(color) < 0) return true;
    int number = classNames.indexOf(piece.getClass().getSimpleName());
    return verdict(GET_ROW + " " + number + " " + row + " " + column + " " + kind.colorNumber(color)).right != 0;
  }

  public static void made(Object piece, Object... arguments) {
    DEPTH.get()[0]++;
    try {
      current.note(piece, arguments);
    } finally {
      leave();
    }
  }

  private synchronized void note(Object piece, Object[] arguments) {
    Piece kind = kind(piece);
    if (kind == null) return;
    Object[] given = new Object[3];
    for (int i = 0; i < 3; i++) given[kind.order.charAt(i) - '0'] = arguments[i];
    made.put(piece, new Object[][] {given, getters(piece, kind)});
  }

  /** Null for anything but one of the pieces that can be made. */
  private Piece kind(Object piece) {
    if (piece == null) return null;
    if (!kinds.containsKey(piece.getClass())) {
      int number = classNames.indexOf(piece.getClass().getSimpleName());
      Piece kind = number < 0 ? null : new Piece(PIECES[number], piece.getClass(), names);
      kinds.put(piece.getClass(), kind == null || kind.constructor == null ? null : kind);
    }
    return kinds.get(piece.getClass());
  }

  private static Object[] getters(Object piece, Piece kind) {
    Method[] getters = {kind.row, kind.column, kind.color};
    Object[] values = new Object[3];
    for (int i = 0; i < 3; i++) {
      try {
        if (getters[i] != null) values[i] = getters[i].invoke(piece);
      } catch (ReflectiveOperationException unknown) {
        // Then nothing is seeded, unless the constructor has told.
      }
    }
    return values;
  }

  /** Its row, column and colour as it was given them, unless a test has changed them since. */
  private String place(Object piece) {
    Piece kind = kind(piece);
    Object[][] known = made.get(piece);
    if (kind == null || known == null && isBeingMade(piece)) return "?";
    Object[] place = getters(piece, kind);
    if (known != null && (mode.equals("right") || Arrays.equals(place, known[1]))) place = known[0];
    return place[0] + " " + place[1] + " " + kind.colorNumber(place[2]);
  }

  private static boolean isBeingMade(Object piece) {
    return StackWalker.getInstance().walk(frames -> frames.anyMatch(
        it -> it.getMethodName().equals("<init>") && it.getClassName().equals(piece.getClass().getName())));
  }

  /** The answer to give instead of the piece's own, or null. */
  private synchronized Object answer(Object piece, String name, Object[] arguments) {
    Piece kind = kind(piece);
    if (kind == null) return null;
    Method[] methods = {kind.row, kind.column, kind.color, kind.canMove, kind.canKill};
    for (int i = 0; i < methods.length; i++) {
      if (methods[i] == null || !methods[i].getName().equals(name)) continue;
      if (methods[i].getParameterCount() != arguments.length) continue;
      int operation = GET_ROW + i, number = classNames.indexOf(piece.getClass().getSimpleName());
      StringBuilder question = new StringBuilder(operation + " " + number + " " + place(piece));
      for (Object each : arguments) {
        question.append(' ').append(operation == CAN_KILL ? place(each) : each instanceof Integer ? each : "?");
      }
      Verdict verdict = verdict(question.toString());
      faultsMet.addAll(verdict.wrong.keySet());
      if (verdict.wrong.containsKey(fault)) return value(verdict.wrong.get(fault), kind, false);
      if (mode.equals("own") || verdict.right == 0) return null;
      if (mode.equals("right") && verdict.mayRaise) letThrow(methods[i], piece, arguments);
      return value(verdict.right, kind, mode.equals("wrong"));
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

  private static Object value(int word, Piece kind, boolean isContrary) {
    int flip = isContrary ? 1 : 0;
    if (word == FALSE || word == TRUE) return word == TRUE != isContrary;
    if (word == BLACK || word == WHITE) return kind.color(word - BLACK ^ flip);
    return word >> 8 ^ flip;
  }

  private Verdict verdict(String question) {
    if (!VERDICTS.containsKey(question)) {
      VERDICTS.put(question, new Verdict());
      parent.send(Map.of("ask", question));
      for (String entry : parent.receive().split(";")) {
        if (entry.isEmpty()) continue;
        String[] facts = entry.split(":")[1].split(" ");
        Verdict verdict = new Verdict();
        verdict.right = Integer.parseInt(facts[0]);
        verdict.mayRaise = facts[1].equals("1");
        for (int i = 3; i < facts.length; i++) {
          verdict.wrong.put(Integer.valueOf(facts[i].split("=")[0]), Integer.valueOf(facts[i].split("=")[1]));
        }
        VERDICTS.put(entry.split(":")[0], verdict);
      }
    }
    return VERDICTS.get(question);
  }
}
