package boardwork;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

/**
 * Runs the student's test classes. suites/runner.py describes the exchange.
 *
 * <p>The arguments are the folder of the student's classes, our classes for the versions of JUnit in
 * use, with commas between them, and then the names of the test classes.
 */
public final class Tester {
  /** One version of JUnit. */
  interface Framework {
    /** Runs the tests that a class has for this version, if any, and tells the tester of each. */
    void run(Class<?> type, Tester tester);
  }

  private final Channel parent;
  private final List<String> skip;
  private final Map<String, Object> end = new HashMap<>();

  private Tester(Channel parent, List<String> skip) {
    this.parent = parent;
    this.skip = skip;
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

  /** A failure outside any test, as in a class's set-up, stands as a test of this name. */
  void fail(String name, Throwable error) {
    boolean isOutside = end.isEmpty();
    if (isOutside) begin(name);
    end.put("end", "failed");
    boolean isWrapped = error instanceof ExceptionInInitializerError && error.getCause() != null;
    end.putIfAbsent("error", Channel.describe(isWrapped ? error.getCause() : error));
    if (isOutside) end();
  }

  void skip() {
    end.replace("end", "passed", "skipped");
  }

  void end() {
    parent.send(end);
    end.clear();
  }

  /** A new loader gives each run static fields of its own. */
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
      while (true) {
        Map<String, Object> job = parent.receive();
        Seeded seeded = new Seeded(parent, aliases, (String) job.get("mode"), (Integer) job.get("fault"));
        String unit = arguments[2 + (Integer) job.get("unit")];
        new Tester(parent, Json.cast(job.get("skip"))).run(classes, unit, frameworks);
        parent.send(Map.of("done", seeded.faultsReached));
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
