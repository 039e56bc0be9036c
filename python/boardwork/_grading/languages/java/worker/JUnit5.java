package boardwork;

import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs the tests of JUnit 5. A method is one test, however often it is repeated. */
final class JUnit5 implements Tester.Framework {
  private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
      .enableTestEngineAutoRegistration(false)
      .enableTestExecutionListenerAutoRegistration(false)
      .addTestEngines(new JupiterTestEngine())
      .build());

  /** A test's name as "Class.method" or "Class.method(int)", or null if the source is not a method. */
  private static String nameTest(TestSource source) {
    if (!(source instanceof MethodSource)) return null;
    MethodSource method = (MethodSource) source;
    String owner = method.getClassName();
    String name = owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + method.getMethodName();
    String parameters = method.getMethodParameterTypes();
    return parameters == null || parameters.isEmpty() ? name : name + "(" + parameters + ")";
  }

  @Override
  public void run(Class<?> type, Tester tester) {
    // Skip an inner class, because JUnit runs it with its enclosing class.
    if (type.isMemberClass() && !java.lang.reflect.Modifier.isStatic(type.getModifiers())) return;
    PostDiscoveryFilter filter = test -> {
      String name = nameTest(test.getSource().orElse(null));
      return FilterResult.includedIf(name == null || !tester.skips(name));
    };
    LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
        .selectors(DiscoverySelectors.selectClass(type))
        .filters(filter)
        .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
        .configurationParameter("junit.jupiter.execution.order.random.seed", "0")
        .build();
    launcher.execute(request, new TestExecutionListener() {
      private TestIdentifier method;

      @Override
      public void executionStarted(TestIdentifier test) {
        String name = nameTest(test.getSource().orElse(null));
        if (method == null && name != null) {
          method = test;
          tester.begin(name);
        }
      }

      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
          tester.fail(type.getSimpleName(), result.getThrowable().orElseGet(AssertionError::new));
        }
        if (!test.equals(method)) return;
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) tester.skip();
        method = null;
        tester.end();
      }
    });
  }
}
