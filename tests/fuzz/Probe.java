package fuzz;

/**
 * What generated programs call: it gives them their inputs, and digests all that they compute. The
 * inputs are tame until the program has been optimized, and then grow wilder by phases.
 */
public final class Probe {
  /** Tame arrays are at least this long. */
  static final int LENGTH = 8;
  static final int LAST_PHASE = 4;

  private static final long[] EDGES = {0, -1, 1, 7, 8, 9, 12, -8, 31, 32, 64, 127, 128, 255, 256, 65535,
      Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, Long.MIN_VALUE, Long.MAX_VALUE};
  private static final double[] REAL_EDGES = {Double.NaN, -0.0, 0, 1 / 0.0, -1 / 0.0, 1e300, -0x1p63, 1e-320};

  public static int phase;
  private static long digest, state;
  private static int round, rounds, exceptions;

  private Probe() {}

  static long run(Runnable program, long seed, int roundCount) {
    digest = round = exceptions = phase = 0;
    state = seed;
    rounds = roundCount;
    program.run();
    return digest;
  }

  /** The first half of the rounds is phase 0. */
  public static boolean nextRound() {
    phase = Math.max(0, round * 2 * LAST_PHASE / rounds - LAST_PHASE + 1);
    return round++ < rounds;
  }

  public static void see(long value) { digest = (digest ^ digest >>> 29) * 0x9e3779b97f4a7c15L + value + 1; }
  public static void see(int value) { see((long) value); }
  public static void see(boolean value) { see(value ? 1 : 0); }
  public static void see(double value) { see(Double.doubleToLongBits(value)); }
  public static void see(float value) { see((double) value); }
  public static void see(int[] values) { if (values != null) for (int value : values) see(value); }
  public static void see(long[] values) { if (values != null) for (long value : values) see(value); }
  public static void see(byte[] values) { if (values != null) for (byte value : values) see(value); }
  public static void see(char[] values) { if (values != null) for (char value : values) see(value); }
  public static void see(short[] values) { if (values != null) for (short value : values) see(value); }
  public static void see(float[] values) { if (values != null) for (float value : values) see(value); }
  public static void see(double[] values) { if (values != null) for (double value : values) see(value); }
  public static void see(boolean[] values) { if (values != null) for (boolean value : values) see(value); }

  /** A stack trace is dear, so only some are read. */
  public static void caught(Throwable thrown) {
    see(thrown.getClass().getName().hashCode());
    if (++exceptions % 16 != 0) return;
    // That one's message names a loader by its hash, and each machine has its own words for faulty code.
    if (!(thrown instanceof ClassCastException || thrown instanceof LinkageError)) see(String.valueOf(thrown.getMessage()).hashCode());
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().startsWith("seed")) see(frame.getLineNumber() * 31 + frame.getMethodName().hashCode());
    }
  }

  /** Holds a call that is never inlined, so registers and what is known of memory are lost. */
  public static int opaque(int value) { return Thread.holdsLock(EDGES) ? 0 : value; }

  public static int below(int bound) {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return (int) ((state >>> 32) * bound >>> 32);
  }

  public static boolean isWild() { return phase != 0 && below(48) < phase * phase; }

  public static long nextLong() { return isWild() ? EDGES[below(EDGES.length)] : 1 + below(LENGTH - 2); }
  public static int nextInt() { return (int) nextLong(); }
  public static double nextDouble() { return isWild() ? REAL_EDGES[below(REAL_EDGES.length)] : below(200) / 8.0 - 5; }
  public static int nextLength() { return isWild() ? below(LENGTH) : LENGTH + below(4); }
  public static <T> T orNull(T value) { return isWild() && below(4) == 0 ? null : value; }
}
