package boardwork;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

/**
 * The worker that runs the student's JUnit tests. suites/runner.py describes its messages.
 *
 * <p>The arguments are the folder of the student's compiled classes, a comma-separated list of
 * adapters such as "JUnit4,JUnit5", and then the names of the test classes.
 */
public final class Tester {
  /** An adapter that runs tests with one version of JUnit. */
  interface Framework {
    /**
     * Runs a class's tests for this version of JUnit, if it has any, and reports each result to the
     * tester.
     */
    void run(Class<?> type, Tester tester);
  }

  private final Channel parent;
  private final List<String> skip;
  private final boolean hasFault;
  private final Map<String, Object> end = new HashMap<>();

  private Tester(Channel parent, Map<String, Object> job) {
    this.parent = parent;
    skip = Json.cast(job.get("skip"));
    hasFault = (Integer) job.get("fault") >= 0;
  }

  private static String makeKey(String name) {
    return Integer.toHexString(name.hashCode());
  }

  boolean skips(String name) {
    return skip.contains(makeKey(name));
  }

  void begin(String name) {
    FixedRandom.SHARED.setSeed(0);
    end.put("end", "passed");
    parent.send(Map.of("begin", name, "key", makeKey(name)));
  }

  /**
   * Marks the current test as failed. A failure outside any test, as in a class's set-up, is
   * reported as a failed test called {@code name}.
   */
  void fail(String name, Throwable error) {
    boolean isOutside = end.isEmpty();
    if (isOutside) begin(name);
    end.put("end", "failed");
    boolean isWrapped = error instanceof ExceptionInInitializerError && error.getCause() != null;
    end.putIfAbsent("error", Channel.describe(isWrapped ? error.getCause() : error));
    if (isOutside) end();
    // One failure catches the fault. JUnit 5 cannot be stopped, so let the other tests run quickly.
    if (hasFault) Seeded.stop();
  }

  void skip() {
    end.replace("end", "passed", "skipped");
  }

  void end() {
    parent.send(end);
    end.clear();
  }

  /** Runs one test class in a new class loader, so that static fields start afresh in each run. */
  private void run(URL classes, String name, List<Framework> frameworks) throws Exception {
    FixedRandom.SHARED.setSeed(0);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes})) {
      Thread.currentThread().setContextClassLoader(loader);
      for (Framework each : frameworks) each.run(loader.loadClass(name), this);
    } catch (LinkageError error) {
      fail(name, error);
    }
  }

  public static void main(String[] arguments) throws Exception {
    URL classes = new File(arguments[0]).toURI().toURL();
    List<Framework> frameworks = new ArrayList<>();
    for (String each : arguments[1].split(",")) {
      frameworks.add((Framework) Class.forName("boardwork." + each).getDeclaredConstructor().newInstance());
    }
    Channel parent = new Channel();
    try {
      parent.send(Map.of("ready", true));
      parent.send(Map.of());
      Aliases aliases = new Aliases(parent.receive());
      Oracle oracle = new Oracle(parent);
      while (true) {
        Map<String, Object> job = parent.receive();
        Seeded.start(oracle, aliases, job);
        String unit = arguments[2 + (Integer) job.get("unit")];
        new Tester(parent, job).run(classes, unit, frameworks);
        parent.send(Map.of("done", oracle.finishRun()));
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
