// A parked virtual thread takes well under a KiB, so that a million fit in a 2 GiB process.
// The template tier's frames are larger, so the optimizer must not be late.
// options: -Xmx40m -XX:-BackgroundCompilation
// skip: hotspot (its frames are larger)
import java.util.concurrent.CountDownLatch;

public class ManyParked {
  public static void main(String[] args) throws InterruptedException {
    Thread[] threads = new Thread[Check.scaled(Check.scaled(30_000))];
    CountDownLatch arrived = new CountDownLatch(threads.length);
    CountDownLatch released = new CountDownLatch(1);
    for (int i = 0; i < threads.length; i++) {
      threads[i] = Thread.startVirtualThread(() -> {
        arrived.countDown();
        try {
          released.await();
        } catch (InterruptedException unexpected) {
          throw new AssertionError(unexpected);
        }
      });
    }
    arrived.await();
    System.gc();
    Check.that(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() < 30_000 * 1024);
    released.countDown();
    for (Thread thread : threads) thread.join();
  }
}
