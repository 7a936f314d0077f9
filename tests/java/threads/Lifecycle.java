// Threads start, stop for safepoints, are interrupted and end, and the VM outlives main.
import java.util.concurrent.locks.LockSupport;

public class Lifecycle {
  static volatile boolean spinning, released;

  // The loop has no call and no allocation, so only its own poll lets the world stop.
  static void spin() {
    spinning = true;
    while (!released) {}
  }

  static void stopsASpinningThread() throws Exception {
    Thread spinner = new Thread(Lifecycle::spin);
    Check.same(Thread.State.NEW, spinner.getState());
    spinner.start();
    while (!spinning) Thread.yield();
    for (int i = 0; i < 5; i++) {
      System.gc();
      Check.equal("spin", spinner.getStackTrace()[0].getMethodName());
    }
    released = true;
    spinner.join();
    Check.that(!spinner.isAlive() && spinner.getState() == Thread.State.TERMINATED);
    Check.fails(IllegalThreadStateException.class, spinner::start);
  }

  static void interruptsAndPermits() throws Exception {
    Thread self = Thread.currentThread();
    new Thread(() -> {
      while (self.getState() != Thread.State.TIMED_WAITING) Thread.yield();
      self.interrupt();
    }).start();
    Check.fails(InterruptedException.class, "sleep interrupted", () -> Thread.sleep(Long.MAX_VALUE));
    Check.that(!self.isInterrupted());
    LockSupport.unpark(self);
    LockSupport.park();
    self.interrupt();
    LockSupport.park();
    Check.fails(InterruptedException.class, self::join);
    LockSupport.parkNanos(1000);
    LockSupport.parkUntil(1);
  }

  public static void main(String[] args) throws Exception {
    stopsASpinningThread();
    interruptsAndPermits();
    for (int i = 0; i < Check.scaled(50); i++) Check.inThreads(4, () -> Check.that(Thread.currentThread().isAlive()));

    Thread failing = new Thread(() -> { throw new Error("lost"); }, "wörker");
    failing.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e.getMessage()));
    failing.start();
    failing.join(); // expect: wörker lost

    Thread daemon = new Thread(() -> { while (true) {} });
    daemon.setDaemon(true);
    daemon.start();
    Thread main = Thread.currentThread();
    new Thread(() -> {
      while (main.isAlive()) Thread.yield();
      System.out.println("after main"); // expect: after main
    }).start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook"))); // expect: hook
  }
}
