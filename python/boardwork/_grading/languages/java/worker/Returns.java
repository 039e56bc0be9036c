package boardwork;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Finds the return statements that decide an answer. hints/java.py rewrites each `return X` in a
 * copy of the student's code as `return Returns.end(NUMBER, Returns.begin(), X)`.
 */
public final class Returns {
  /** The last statement that ran, after those of the helpers whose value it passed on. */
  private static final List<Integer> CHAIN = new ArrayList<>();
  private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static boolean lastValue;
  private static String lastOutermost;
  private static int count;

  public static int begin() {
    return count;
  }

  /** The outermost statement throws the chain, which is how that reaches the parent. */
  public static boolean end(int number, int begun, boolean value) {
    List<String> methods =
        STACK.walk(all -> all.filter(Returns::isTheirs).map(it -> it.getMethodName()).collect(Collectors.toList()));
    String outermost = methods.get(methods.size() - 1);
    if (count == begun || value != lastValue || !outermost.equals(lastOutermost)) CHAIN.clear();
    CHAIN.add(number);
    lastValue = value;
    lastOutermost = outermost;
    count++;
    if (methods.size() > 1) return value;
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
