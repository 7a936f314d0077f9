// A virtual thread that blocks on a monitor or waits on one leaves the only carrier to the others.
// options: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.util.concurrent.atomic.AtomicInteger;

public class VirtualMonitors {
  static final Object LOCK = new Object();
  static int inBlocks;
  static int inMethods;
  static int turn;

  static synchronized long countInMethod(long kept) {
    int seen = inMethods;
    Thread.yield();
    inMethods = seen + 1;
    return kept;
  }

  static long countInBlock(long kept) {
    synchronized (LOCK) {
      synchronized (LOCK) {
        int seen = inBlocks;
        Thread.yield();
        inBlocks = seen + 1;
      }
      Check.that(Thread.holdsLock(LOCK));
    }
    return kept + 1;
  }

  static void count() {
    Check.hot(() -> Check.equal((1L << 40) + 1, countInMethod(countInBlock(1L << 40))));
  }

  static void exclude() throws InterruptedException {
    count();
    int rounds = inBlocks;
    Thread platform = Thread.ofPlatform().start(VirtualMonitors::count);
    Virtual.run(4, VirtualMonitors::count);
    platform.join();
    Check.equal(6 * rounds, inBlocks);
    Check.equal(6 * rounds, inMethods);
  }

  static void takeTurns() throws InterruptedException {
    int players = 5;
    AtomicInteger next = new AtomicInteger();
    Virtual.run(players, () -> {
      for (int mine = next.getAndIncrement(); mine < 40 * players; mine += players) {
        synchronized (LOCK) {
          while (turn != mine) LOCK.wait(mine % 2 == 0 ? 0 : 60_000);
          turn++;
          LOCK.notifyAll();
        }
      }
    });
    Check.equal(40 * players, turn);
  }

  static void timeOutAndInterrupt() throws InterruptedException {
    boolean[] finished = {false};
    Thread waiter = Thread.startVirtualThread(() -> {
      synchronized (LOCK) {
        Check.fails(InterruptedException.class, () -> {
          LOCK.wait(1);
          LOCK.wait();
        });
        finished[0] = Thread.holdsLock(LOCK) && !Thread.interrupted();
      }
    });
    Virtual.await(waiter, Thread.State.WAITING);
    synchronized (LOCK) {
      waiter.interrupt();
      Virtual.await(waiter, Thread.State.BLOCKED);
      Virtual.run(1, System::gc);
    }
    waiter.join();
    Check.that(finished[0]);
  }

  static class Initializer {
    static {
      synchronized (LOCK) {
        turn = -1;
      }
    }

    static void touch() {}
  }

  // The first in the queue has no carrier, for the second is pinned to it.
  static void pinnedBehindUnmounted() throws InterruptedException {
    Thread unmounted;
    Thread pinned;
    synchronized (LOCK) {
      unmounted = Thread.startVirtualThread(() -> countInBlock(0));
      Virtual.await(unmounted, Thread.State.BLOCKED);
      pinned = Thread.startVirtualThread(Initializer::touch);
      Virtual.await(pinned, Thread.State.BLOCKED);
    }
    pinned.join();
    unmounted.join();
    Check.equal(-1, turn);
  }

  public static void main(String[] args) throws InterruptedException {
    exclude();
    takeTurns();
    timeOutAndInterrupt();
    pinnedBehindUnmounted();
  }
}
