// Each method here is called once, and moves into compiled code in the middle of a loop.
// expect-log: loop-entered LoopEntry::manyLocals
// expect-log: loop-entered LoopEntry::underLocks
// expect-log: loop-entered LoopEntry::innerLoop
public class LoopEntry {
  static final int N = 20_000;

  static void manyLocals(int a, long b, float c, double d, String e) {
    byte small = -3;
    int[] untouched = {42};
    Object late = null;
    long sum = 0;
    double half = 0;
    for (int i = 0; i < N; i++) {
      sum += a + b;
      half += c * d;
      if (i == N - 1) late = new int[] {small};
    }
    Check.equal(N * (a + b), sum);
    Check.equal(N / 2.0, half);
    Check.equal(new Object[] {"e", new int[] {42}, new int[] {-3}}, new Object[] {e, untouched, late});
  }

  synchronized void underLocks(Object first, Object second) {
    synchronized (first) {
      synchronized (second) {
        synchronized (first) {
          int sum = 0;
          for (int i = 0; i < N; i++) sum += i & 1;
          Check.equal(N / 2, sum);
          System.gc();
        }
        Check.that(Thread.holdsLock(first) && Thread.holdsLock(second));
      }
      Check.that(Thread.holdsLock(this) && !Thread.holdsLock(second));
    }
  }

  static long innerLoop() {
    long sum = 0;
    for (int outer = 0; outer < 3; outer++) {
      double scale = outer + 1;
      for (int inner = 0; inner < N; inner++) sum += (long) scale;
    }
    return sum;
  }

  static synchronized void throwsUnderLock(int[] array) {
    for (int i = 0; ; i++) array[i] = i;
  }

  static int catchesInLoop(int[] array) {
    int caught = 0;
    for (int i = 0; i < N; i++) {
      try {
        array[i % 1000]++;
      } catch (ArrayIndexOutOfBoundsException e) {
        caught++;
      }
    }
    return caught;
  }

  static double withOperands(long base, String text) {
    return base + 0.5 * text.concat(switch (text.length()) {
      case 0 -> "";
      default -> {
        int odd = 0;
        for (int i = 0; i < N; i++) odd += i & 1;
        System.gc();
        yield String.valueOf(odd);
      }
    }).length();
  }

  // The outer activations are still interpreted when the innermost one leaves.
  static int recursive(int depth) {
    int sum = depth == 0 ? 0 : recursive(depth - 1);
    for (int i = 0; i < N; i++) sum += depth;
    return sum;
  }

  static void tracesItself() {
    int i = 0;
    do i++; while (i < N);
    StackTraceElement[] trace = new Throwable().getStackTrace();
    Check.equal(2, trace.length);
    Check.equal("tracesItself main", trace[0].getMethodName() + " " + trace[1].getMethodName());
  }

  static class Initializer {
    static int sum;

    static {
      for (int i = 0; i < N; i++) sum += step();
    }

    static int step() { return 2; }
  }

  public static void main(String[] args) {
    manyLocals(-7, 1L << 40, 0.25f, 2, "e");
    LoopEntry self = new LoopEntry();
    Object first = new Object(), second = new Object();
    self.underLocks(first, second);
    Check.that(!Thread.holdsLock(self) && !Thread.holdsLock(first));
    Check.equal(6L * N, innerLoop());
    Check.fails(ArrayIndexOutOfBoundsException.class, () -> throwsUnderLock(new int[N]));
    Check.that(!Thread.holdsLock(LoopEntry.class));
    Check.equal(N / 1000, catchesInLoop(new int[999]));
    Check.equal(100 + 0.5 * 8, withOperands(100, "abc"));
    Check.equal(6 * N, recursive(3));
    tracesItself();
    Check.equal(2 * N, Initializer.sum);
  }
}
