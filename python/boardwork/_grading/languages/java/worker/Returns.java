package boardwork;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the return statements that decide an answer. hints/java.py rewrites each `return X` in a
 * copy of the student's code as `return Returns.end(NUMBER, Returns.begin(), X)`.
 */
public final class Returns {
  /** The last statement that ran, after those of the helpers whose value it passed on. */
  private static final List<Integer> CHAIN = new ArrayList<>();
  private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static boolean lastValue;
  private static int count;

  public static int begin() {
    return count;
  }

  /** The outermost statement throws the chain, which is how that reaches the parent. */
  public static boolean end(int number, int begun, boolean value) {
    if (count == begun || value != lastValue) CHAIN.clear();
    CHAIN.add(number);
    lastValue = value;
    count++;
    if (STACK.walk(all -> all.filter(Returns::isTheirs).count()) > 1) return value;
    String chain = CHAIN.toString();
    CHAIN.clear();
    throw new Error("{\"value\":" + value + ",\"chain\":" + chain + "}");
  }

  /** javac adds a bridge for each method that a public class inherits from a package-private one. */
  private static boolean isTheirs(StackWalker.StackFrame frame) {
    Class<?> owner = frame.getDeclaringClass();
    if (owner.getModule().isNamed() || owner.getName().startsWith("boardwork.")) return false;
    return Arrays.stream(owner.getDeclaredMethods())
        .noneMatch(it -> it.isBridge() && it.getName().equals(frame.getMethodName()));
  }
}
