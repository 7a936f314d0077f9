// A blocked thread shows its state and its frames, and an interrupt or Thread.stop gets it going.
// until: 17 (Thread.stop)
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

public class Blocking {
  static final Object gate = new Object();

  static void waitAtGate() throws InterruptedException {
    synchronized (gate) {
      while (true) gate.wait();
    }
  }

  static Thread startUntil(Thread.State state, AtomicReference<Throwable> end, Check.Action body) {
    Thread thread = new Thread(() -> {
      try {
        body.run();
      } catch (Throwable thrown) {
        end.set(thrown);
      }
    });
    thread.start();
    while (thread.getState() != state) Thread.yield();
    return thread;
  }

  @SuppressWarnings("deprecation")
  public static void main(String[] args) throws InterruptedException {
    var end = new AtomicReference<Throwable>();
    Thread waiter = startUntil(Thread.State.WAITING, end, Blocking::waitAtGate);
    Check.that(Arrays.toString(waiter.getStackTrace()).contains("Blocking.waitAtGate"));
    synchronized (gate) {
      waiter.interrupt();
      while (waiter.getState() != Thread.State.BLOCKED) Thread.yield();
    }
    waiter.join();
    Check.that(end.get() instanceof InterruptedException);
    Check.equal(Thread.State.TERMINATED, waiter.getState());

    Thread sleeper = startUntil(Thread.State.TIMED_WAITING, end, () -> Thread.sleep(Long.MAX_VALUE));
    sleeper.interrupt();
    sleeper.join();
    Check.equal("sleep interrupted", end.get().getMessage());

    Thread parker = startUntil(Thread.State.WAITING, end, () -> { while (true) LockSupport.park(); });
    parker.stop();
    parker.join();
    Check.that(end.get() instanceof ThreadDeath);
  }
}
