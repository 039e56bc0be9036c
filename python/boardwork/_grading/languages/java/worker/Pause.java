package boardwork;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Replaces sleeping in the student's code: a sleep returns at once, and advances the clocks
 * instead. tidying.py redirects the calls here.
 */
public final class Pause {
  private static final AtomicLong SKIPPED_NANOS = new AtomicLong();

  public static void sleep(TimeUnit unit, long count) throws InterruptedException {
    SKIPPED_NANOS.addAndGet(unit.toNanos(Math.max(count, 0)));
  }

  public static void sleep(long millis) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
    sleep(TimeUnit.MILLISECONDS, millis);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    sleep(millis);
    sleep(TimeUnit.NANOSECONDS, nanos);
  }

  public static void sleep(Duration duration) throws InterruptedException {
    sleep(TimeUnit.NANOSECONDS, duration.toNanos());
  }

  public static long nanoTime() {
    return System.nanoTime() + SKIPPED_NANOS.get();
  }

  public static long currentTimeMillis() {
    return System.currentTimeMillis() + SKIPPED_NANOS.get() / 1_000_000;
  }

  public static Clock clock() {
    return Clock.offset(Clock.systemDefaultZone(), Duration.ofNanos(SKIPPED_NANOS.get()));
  }
}
