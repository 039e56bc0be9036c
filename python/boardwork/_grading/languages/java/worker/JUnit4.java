package boardwork;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.runner.*;
import org.junit.runner.manipulation.*;
import org.junit.runner.notification.*;

/** Runs the tests of JUnit 4, and with them those of JUnit 3. */
final class JUnit4 implements Tester.Framework {
  private static boolean hasTests(Class<?> type) {
    for (Class<?> base = type; base != null; base = base.getSuperclass()) {
      for (Method each : base.getDeclaredMethods()) {
        if (each.isAnnotationPresent(org.junit.Test.class)) return true;
      }
    }
    return junit.framework.TestCase.class.isAssignableFrom(type);
  }

  @Override
  public void run(Class<?> type, Tester tester) {
    if (Modifier.isAbstract(type.getModifiers()) || !hasTests(type)) return;
    Runner runner = Request.aClass(type).getRunner();
    try {
      new Filter() {
        @Override
        public boolean shouldRun(Description test) {
          return !test.isTest() || !tester.skips(nameTest(type, test));
        }

        @Override
        public String describe() {
          return "the tests that are not left out";
        }
      }.apply(runner);
    } catch (NoTestsRemainException none) {
      return;
    }
    RunNotifier notifier = new RunNotifier();
    notifier.addListener(new RunListener() {
      @Override
      public void testStarted(Description test) {
        tester.begin(nameTest(type, test));
      }

      @Override
      public void testFailure(Failure failure) {
        tester.fail(type.getSimpleName(), failure.getException());
      }

      @Override
      public void testAssumptionFailure(Failure failure) {
        tester.skip();
      }

      @Override
      public void testFinished(Description test) {
        tester.end();
      }
    });
    runner.run(notifier);
  }

  private static String nameTest(Class<?> type, Description test) {
    return type.getSimpleName() + "." + test.getMethodName();
  }
}
