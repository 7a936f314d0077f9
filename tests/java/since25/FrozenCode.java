// Compiled frames are frozen as they are. Their code must outlast them, and must not run on once it
// is invalid.
// options: -XX:-BackgroundCompilation
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.LongUnaryOperator;

public class FrozenCode {
  static final int ROUNDS = Check.scaled(Check.scaled(30_000));
  static final Semaphore GATE = new Semaphore(0);
  static final Object MONITOR = new Object();

  // Every round yields, so that the optimizer keeps the call, and round -1 also waits for the gate.
  static void pause(long round) {
    GATE.release(round == -1 ? 0 : 1);
    Thread.yield();
    GATE.acquireUninterruptibly();
  }

  /** Warms `job` up, and returns what it gives when `meanwhile` runs during its pause. */
  static long across(LongUnaryOperator job, Check.Action meanwhile) throws Throwable {
    Virtual.run(1, () -> {
      for (int round = 0; round < ROUNDS; round++) job.applyAsLong(round);
    });
    return once(() -> job.applyAsLong(-1), Thread.State.WAITING, () -> {
      meanwhile.run();
      GATE.release();
    }).get();
  }

  static <T> FutureTask<T> once(Callable<T> job, Thread.State state, Check.Action then) throws Throwable {
    FutureTask<T> task = new FutureTask<>(job);
    Virtual.await(Thread.startVirtualThread(task), state);
    then.run();
    return task;
  }

  static class Rate { long of(long amount) { return amount + 1; } }
  static class Doubled extends Rate { @Override long of(long amount) { return 2 * amount; } }
  static Rate rate = new Rate();

  static long charge(long round) {
    long[] kept = {round + 11};
    pause(round);
    return rate.of(kept[0]);
  }

  static void overriddenMeanwhile() throws Throwable {
    Check.equal(20, across(FrozenCode::charge, () -> {
      rate = (Rate) Class.forName("FrozenCode$Doubled").getDeclaredConstructor().newInstance();
      System.gc();
      System.gc();
    }));
  }

  static double half(long round) {
    pause(round);
    return round / 2.0;
  }

  static int failOnOdd(long round) {
    pause(round);
    if (round % 2 != 0) throw new IllegalStateException("odd " + round);
    return -7;
  }

  static void resultsAndExceptionsReachTheCallers() throws Throwable {
    Check.equal(-2, across(round -> (long) (4 * half(round)), System::gc));
    Check.equal(6, across(round -> {
      String prefix = "odd " + round;
      try {
        Check.equal(-7, failOnOdd(round));
        return 0;
      } catch (IllegalStateException thrown) {
        Check.equal(prefix, thrown.getMessage());
        return prefix.length();
      }
    }, System::gc));
  }

  // The values are in registers when the monitor turns out to be taken.
  static double guarded(String text, long whole, double part) {
    double product = whole * part;
    synchronized (MONITOR) {
      return product + text.length() + whole;
    }
  }

  static void blockedOnAMonitor() throws Throwable {
    for (int round = 0; round < ROUNDS; round++) guarded("warm", round, 0.5);
    FutureTask<Double> task;
    synchronized (MONITOR) {
      task = once(() -> guarded(new String("abc"), 1L << 40, 0.25), Thread.State.BLOCKED, System::gc);
    }
    Check.equal(1.25 * (1L << 40) + 3, (double) task.get());
  }

  public static class Plugin implements LongUnaryOperator {
    @Override public long applyAsLong(long round) {
      pause(round);
      return round + 43;
    }
  }

  static LongUnaryOperator plugin;

  static void aFrameKeepsItsClassAndThenLetsItGo() throws Throwable {
    byte[] bytes = FrozenCode.class.getResourceAsStream("FrozenCode$Plugin.class").readAllBytes();
    WeakReference<Class<?>> type = define(bytes);
    Check.equal(42, across(round -> plugin.applyAsLong(round), () -> {
      plugin = null;
      System.gc();
      System.gc();
      Check.that(type.get() != null);
    }));
    Check.collected(type);
  }

  static WeakReference<Class<?>> define(byte[] bytes) throws ReflectiveOperationException {
    Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    plugin = (LongUnaryOperator) type.getConstructor().newInstance();
    return new WeakReference<>(type);
  }

  public static void main(String[] args) throws Throwable {
    overriddenMeanwhile();
    resultsAndExceptionsReachTheCallers();
    blockedOnAMonitor();
    aFrameKeepsItsClassAndThenLetsItGo();
  }
}
