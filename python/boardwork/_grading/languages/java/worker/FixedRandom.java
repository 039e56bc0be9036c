package boardwork;

import java.util.Random;

/** Tests are compiled to draw from this, so that each run of one sees the same numbers. */
public final class FixedRandom extends Random {
  public static final FixedRandom SHARED = new FixedRandom();

  /** As ThreadLocalRandom has it. */
  public int nextInt(int least, int bound) {
    return least + nextInt(bound - least);
  }
}
