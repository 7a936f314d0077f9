// Outcomes that the memory model forbids (JLS 17.4) never appear. Each test runs for long enough
// to pass through every tier. An argument multiplies the number of trials.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

public class Litmus {
  /** What one trial's two threads share, and what each saw. */
  static final class Trial {
    int x, y, first, second;
    volatile int volatileX, volatileY;
    volatile long wide;
    final int[] cells = new int[2];
    final byte[] bytes = new byte[2];
    Frozen frozen;
  }

  static final class Frozen {
    final int[] values;

    Frozen(int value) { values = new int[] {value}; }
  }

  static final VarHandle X = handle("x"), Y = handle("y"), CELL = MethodHandles.arrayElementVarHandle(int[].class);
  /** The threads meet this often, so that they stay at the same trials. */
  static final int STRIDE = 64;
  static int trialCount = Check.scaled(24_000);

  static VarHandle handle(String field) {
    try {
      return MethodHandles.lookup().findVarHandle(Trial.class, field, int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static void forbid(String name, Consumer<Trial> one, Consumer<Trial> other, Predicate<Trial> isForbidden)
      throws InterruptedException {
    Trial[] trials = new Trial[trialCount];
    for (int i = 0; i < trials.length; i++) trials[i] = new Trial();
    AtomicInteger roles = new AtomicInteger(), arrivals = new AtomicInteger();
    Check.inThreads(2, () -> {
      Consumer<Trial> role = roles.getAndIncrement() == 0 ? one : other;
      for (int i = 0; i < trials.length; i++) {
        if (i % STRIDE == 0) meet(arrivals, 2 * (i / STRIDE + 1));
        role.accept(trials[i]);
      }
    });
    for (Trial trial : trials) {
      if (isForbidden.test(trial)) throw new AssertionError(name + ": " + trial.first + ", " + trial.second);
    }
  }

  // It soon gives up on a thread that has no processor.
  static void meet(AtomicInteger arrivals, int wanted) {
    arrivals.incrementAndGet();
    for (int spins = 0; arrivals.get() < wanted && spins < 2000; spins++) Thread.onSpinWait();
  }

  // Of two threads that each store and then load, at least one sees the other's store.
  static void storeBuffering() throws InterruptedException {
    Predicate<Trial> neitherSaw = t -> t.first == 0 && t.second == 0;
    forbid("volatile fields",
        t -> { t.volatileX = 1; t.first = t.volatileY; },
        t -> { t.volatileY = 1; t.second = t.volatileX; }, neitherSaw);
    forbid("volatile elements",
        t -> { CELL.setVolatile(t.cells, 0, 1); t.first = (int) CELL.getVolatile(t.cells, 1); },
        t -> { CELL.setVolatile(t.cells, 1, 1); t.second = (int) CELL.getVolatile(t.cells, 0); }, neitherSaw);
    forbid("full fences",
        t -> { t.x = 1; VarHandle.fullFence(); t.first = t.y; },
        t -> { t.y = 1; VarHandle.fullFence(); t.second = t.x; }, neitherSaw);
    forbid("exchanges",
        t -> { X.compareAndSet(t, 0, 1); t.first = (int) Y.getVolatile(t); },
        t -> { t.second = (int) Y.getAndSet(t, 1) + (int) X.getVolatile(t); }, neitherSaw);
  }

  // Whoever sees the flag sees the data, although it has read the data before.
  static void messagePassing() throws InterruptedException {
    Predicate<Trial> isStale = t -> t.first == 1 && t.second < 2;
    forbid("a volatile flag",
        t -> { t.x = 1; t.volatileY = 1; },
        t -> { int early = t.x; t.first = t.volatileY; t.second = early + 2 * t.x; }, isStale);
    forbid("release and acquire",
        t -> { t.x = 1; Y.setRelease(t, 1); },
        t -> { int early = t.x; t.first = (int) Y.getAcquire(t); t.second = early + 2 * t.x; }, isStale);
    forbid("a monitor",
        t -> { t.x = 1; synchronized (t) { t.y = 1; } },
        t -> { int early = t.x; synchronized (t) { t.first = t.y; } t.second = early + 2 * t.x; }, isStale);
    forbid("a final field",
        t -> t.frozen = new Frozen(2),
        t -> { Frozen seen = t.frozen; if (seen != null) { t.first = 1; t.second = seen.values[0]; } }, isStale);
  }

  static void singleVariables() throws InterruptedException {
    forbid("load buffering",
        t -> { t.first = t.volatileX; t.volatileY = 1; },
        t -> { t.second = t.volatileY; t.volatileX = 1; }, t -> t.first == 1 && t.second == 1);
    forbid("coherence",
        t -> X.setOpaque(t, 1),
        t -> { t.first = (int) X.getOpaque(t); t.second = (int) X.getOpaque(t); }, t -> t.first > t.second);
    forbid("a torn long",
        t -> t.wide = -1,
        t -> { long seen = t.wide; t.first = (int) seen; t.second = (int) (seen >> 32); }, t -> t.first != t.second);
    forbid("neighbouring bytes", t -> t.bytes[0] = 1, t -> t.bytes[1] = 1, t -> t.bytes[0] + t.bytes[1] != 2);
    Consumer<Trial> add = t -> { t.cells[0] = (int) X.getAndAdd(t, 1); synchronized (t) { t.y++; } };
    forbid("lost updates", add, add, t -> t.x != 2 || t.y != 2);
  }

  public static void main(String[] args) throws InterruptedException {
    if (args.length > 0) trialCount *= Integer.parseInt(args[0]);
    storeBuffering();
    messagePassing();
    singleVariables();
  }
}
