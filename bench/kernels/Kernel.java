import java.util.Arrays;
import java.util.function.LongSupplier;

/** Times a workload. Prints the median milliseconds of a round after warm-up, then its checksum. */
final class Kernel {
  private static final long WARM_UP_NANOS = 2_000_000_000;
  private static final int ROUNDS = 7;

  private Kernel() {}

  static void time(LongSupplier round) {
    long checksum = round.getAsLong();
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      round.getAsLong();
    }
    long[] nanos = new long[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      long start = System.nanoTime();
      if (round.getAsLong() != checksum) throw new AssertionError("the result changed");
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    System.out.println(nanos[ROUNDS / 2] / 10_000 / 100.0 + " " + checksum);
  }
}
