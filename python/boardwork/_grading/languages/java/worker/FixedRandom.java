package boardwork;

import java.util.Random;

/**
 * The random generator that the student's code and tests are rewritten to use. It is reseeded
 * before each test, so every run sees the same numbers.
 */
public final class FixedRandom extends Random {
  public static final FixedRandom SHARED = new FixedRandom();

  /** Mirrors ThreadLocalRandom.nextInt(least, bound), whose calls are redirected here. */
  public int nextInt(int least, int bound) {
    return least + nextInt(bound - least);
  }
}
