// Monitors exclude, nest, wait and notify, while their objects are hashed and moved.
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;

public class Monitors {
  static long shared;
  long own;

  static synchronized void addShared() { shared++; }
  synchronized void addOwn(int depth) { if (depth == 0) own++; else addOwn(depth - 1); }

  static void contention() throws Exception {
    int rounds = 20_000, threads = 4;
    Monitors[] locks = {new Monitors(), new Monitors(), new Monitors()};
    int hash = locks[0].hashCode();
    Check.inThreads(threads, () -> {
      for (int i = 0; i < rounds; i++) {
        addShared();
        Monitors lock = locks[i % locks.length];
        lock.addOwn(i % 3);
        synchronized (lock) {
          long before = lock.own;
          if (i % 1000 == 1) Thread.yield();
          if (i == rounds / 2) System.gc();
          lock.own = before + 1;
        }
        Check.equal(hash, locks[0].hashCode());
      }
    });
    Check.equal(threads * rounds, shared);
    Check.equal(2 * threads * rounds, locks[0].own + locks[1].own + locks[2].own);
  }

  static int holdDeeply(Object lock, int depth) throws InterruptedException {
    synchronized (lock) {
      if (depth == 0) {
        int hash = lock.hashCode();
        lock.wait(1);
        return hash;
      }
      int hash = holdDeeply(lock, depth - 1);
      Check.that(Thread.holdsLock(lock));
      return hash;
    }
  }

  static void producersAndConsumers() throws Exception {
    ArrayDeque<Integer> queue = new ArrayDeque<>();
    AtomicInteger roles = new AtomicInteger(), sum = new AtomicInteger();
    int items = Check.scaled(1000);
    Check.inThreads(4, () -> {
      boolean produces = roles.getAndIncrement() % 2 == 0;
      for (int i = 1; i <= items; i++) {
        synchronized (queue) {
          while (queue.size() == (produces ? 2 : 0)) queue.wait();
          if (produces) queue.add(i); else sum.addAndGet(queue.remove());
          queue.notifyAll();
        }
      }
    });
    Check.equal(items * (items + 1), sum.get());
  }

  static void awaitState(Thread thread, Thread.State state) {
    while (thread.getState() != state) Thread.yield();
  }

  static void waitingStates() throws Exception {
    Object lock = new Object();
    boolean[] interrupted = new boolean[1];
    Thread waiter = new Thread(() -> {
      synchronized (lock) {
        try {
          while (true) lock.wait();
        } catch (InterruptedException e) {
          interrupted[0] = Thread.holdsLock(lock) && !Thread.interrupted();
        }
      }
    });
    synchronized (lock) {
      waiter.start();
      awaitState(waiter, Thread.State.BLOCKED);
    }
    awaitState(waiter, Thread.State.WAITING);
    System.gc();
    synchronized (lock) {
      lock.notify();
      awaitState(waiter, Thread.State.BLOCKED);
    }
    waiter.interrupt();
    waiter.join();
    Check.that(interrupted[0]);
  }

  public static void main(String[] args) throws Exception {
    contention();
    for (int depth : new int[] {0, 1, 7, 300, 1100}) {
      Object lock = new Object();
      Check.equal(holdDeeply(lock, depth), lock.hashCode());
      Check.fails(IllegalMonitorStateException.class, "current thread is not owner", lock::notify);
      Check.fails(IllegalMonitorStateException.class, "current thread is not owner", lock::wait);
    }
    Check.fails(IllegalArgumentException.class, "timeout value is negative", () -> args.wait(-1));
    producersAndConsumers();
    waitingStates();
  }
}
