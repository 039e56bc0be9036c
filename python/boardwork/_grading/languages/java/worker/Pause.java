package boardwork;

import java.time.Duration;

/** The sources are compiled with this in place of Thread.sleep, so that pauses cost nothing. */
public final class Pause {
  public static void sleep(long millis) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    sleep(millis);
  }

  public static void sleep(Duration duration) throws InterruptedException {}
}
