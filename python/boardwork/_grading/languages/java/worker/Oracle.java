package boardwork;

import java.util.*;

/** Asks the parent about each call that a test makes, and caches the replies. */
final class Oracle {
  /** The answers that the parent offers for one call: SeededAnswers in src/grading/seeds.rs. */
  static final class Answers {
    final Map<String, Integer> byMode, byFault;
    final boolean mayRaise;
    private int lastRun = -1;

    private Answers(Map<String, Object> entry) {
      byMode = Json.cast(entry.get("by_mode"));
      byFault = Json.cast(entry.get("by_fault"));
      mayRaise = (Boolean) entry.get("may_raise");
    }
  }

  private final Channel parent;
  private final Map<Long, Answers> cache = new HashMap<>();
  private Set<Integer> faultsReached = new TreeSet<>();
  private int run;

  Oracle(Channel parent) {
    this.parent = parent;
  }

  /** The answers for an operation and its arguments, or null if the assignment leaves them open. */
  synchronized Answers lookUp(int... call) {
    Long key = makeKey(call);
    Answers answers = cache.get(key);
    if (answers == null && !cache.containsKey(key)) {
      cache.put(key, null);
      ask(call);
      answers = cache.get(key);
    }
    if (answers != null && answers.lastRun != run) {
      answers.lastRun = run;
      for (String each : answers.byFault.keySet()) faultsReached.add(Integer.valueOf(each));
    }
    return answers;
  }

  /** Ends a run of tests, and returns the seeded faults that would have changed an answer in it. */
  synchronized Set<Integer> finishRun() {
    Set<Integer> reached = faultsReached;
    faultsReached = new TreeSet<>();
    run++;
    return reached;
  }

  private void ask(int[] call) {
    List<Integer> numbers = new ArrayList<>();
    for (int each : call) numbers.add(clamp(each));
    parent.send(Map.of("ask", numbers));
    List<Map<String, Object>> entries = Json.cast(parent.receive().get("calls"));
    for (Map<String, Object> entry : entries) {
      List<Integer> other = Json.cast(entry.get("call"));
      cache.put(makeKey(other.stream().mapToInt(each -> each).toArray()), new Answers(entry));
    }
  }

  /** All squares that are far off the board behave alike. */
  private static int clamp(int number) {
    return Math.max(-100, Math.min(100, number));
  }

  /** One byte for each number. The odd factor keeps keys distinct, and spreads their hashes. */
  private static Long makeKey(int[] call) {
    long key = 0;
    for (int each : call) key = key << 8 | clamp(each) & 0xFF;
    return key * 0x9E3779B97F4A7C15L;
  }
}
