package boardwork;

import java.util.Random;

/** Tests are compiled to draw from this, so that each run of one sees the same numbers. */
public final class Chance extends Random {
  public static final Chance SHARED = new Chance();

  /** As ThreadLocalRandom has it. */
  public int nextInt(int least, int bound) {
    return least + nextInt(bound - least);
  }
}
