import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;

/** Assertions for the test programs. A failure is an AssertionError, whose trace names the line. */
public final class Check {
  public interface Action {
    void run() throws Throwable;
  }

  /** Several times the calls after which a method is compiled. */
  public static final int HOT = 600;

  private static final boolean STRESSED = Boolean.getBoolean("test.stressed");

  private static final long PATIENCE_NANOS = 120_000_000_000L;

  private Check() {}

  /** `count`, or far less when the collector is stressed and each allocation is dear. */
  public static int scaled(int count) {
    return STRESSED ? Math.max(Math.min(count, 3), count / 10) : count;
  }

  /** Repeats `action`, so that it runs both interpreted and compiled. */
  public static void hot(Action action) {
    for (int round = 0, rounds = STRESSED ? HOT / 2 : HOT; round < rounds; round++) {
      try {
        action.run();
      } catch (Throwable thrown) {
        throw new AssertionError("in round " + round, thrown);
      }
    }
  }

  /** Runs `action` on `count` threads at once, and passes on a failure. */
  public static void inThreads(int count, Action action) throws InterruptedException {
    inThreads(count, Thread::new, action);
  }

  public static void inThreads(int count, ThreadFactory factory, Action action)
      throws InterruptedException {
    Throwable[] failure = new Throwable[1];
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = factory.newThread(() -> {
        try {
          action.run();
        } catch (Throwable thrown) {
          failure[0] = thrown;
        }
      });
    }
    for (Thread thread : threads) thread.start();
    for (Thread thread : threads) thread.join();
    if (failure[0] != null) throw new AssertionError("in another thread", failure[0]);
  }

  /** Waits until `condition` holds. It fails only after far longer than any healthy run takes. */
  public static void eventually(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE_NANOS) throw new AssertionError("it never happened");
      Thread.yield();
    }
  }

  /** Collects until `reference` is cleared. A compiler at work may hold a class for a moment. */
  public static void collected(Reference<?> reference) {
    eventually(() -> {
      System.gc();
      return reference.refersTo(null);
    });
  }

  /** Whether a method of that name is on the thread's stack. */
  public static boolean isIn(Thread thread, String method) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getMethodName().equals(method)) return true;
    }
    return false;
  }

  public static void that(boolean condition) {
    if (!condition) throw new AssertionError();
  }

  public static void equal(boolean expected, boolean actual) {
    if (expected != actual) throw mismatch(expected, actual);
  }

  public static void equal(long expected, long actual) {
    if (expected != actual) throw mismatch(expected, actual);
  }

  /** Tells 0.0 from -0.0, and takes NaN to equal NaN. */
  public static void equal(double expected, double actual) {
    if (Double.doubleToLongBits(expected) != Double.doubleToLongBits(actual)) {
      throw mismatch(expected, actual);
    }
  }

  /** Compares arrays by content. */
  public static void equal(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) throw mismatch(expected, actual);
  }

  public static void same(Object expected, Object actual) {
    if (expected != actual) throw mismatch(expected, actual);
  }

  /** `action` must throw exactly `type`. */
  public static <T extends Throwable> T fails(Class<T> type, Action action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      if (thrown.getClass() == type) return type.cast(thrown);
      throw new AssertionError("expected " + type.getName(), thrown);
    }
    throw new AssertionError("expected " + type.getName() + ", but nothing was thrown");
  }

  public static <T extends Throwable> T fails(Class<T> type, String message, Action action) {
    T thrown = fails(type, action);
    equal(message, thrown.getMessage());
    return thrown;
  }

  private static AssertionError mismatch(Object expected, Object actual) {
    return new AssertionError("expected " + Arrays.deepToString(new Object[] {expected})
        + ", got " + Arrays.deepToString(new Object[] {actual}));
  }
}
