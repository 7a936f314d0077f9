// A stack overflow never leaves a lock taken without an owner, which nobody could then release.
// skip: hotspot (it only narrows the chance), stress compstress (thousands of errors)
import java.util.concurrent.locks.ReentrantLock;

public class ReservedStack {
  static int triesLeft;

  // Tries a fresh lock at each of the deepest levels, so that the overflow comes at every point.
  static void descend(ReentrantLock[] locks) {
    try {
      descend(locks);
    } catch (StackOverflowError e) {
      if (triesLeft == 0) return;
      locks[--triesLeft].lock();
      throw e;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    ReentrantLock[] locks = new ReentrantLock[40];
    for (int i = 0; i < locks.length; i++) locks[i] = new ReentrantLock();
    new ReentrantLock().lock();
    triesLeft = locks.length;
    Thread thread = new Thread(null, () -> descend(locks), "deep", 200_000);
    thread.start();
    thread.join();
    Check.equal(0, triesLeft);
    for (ReentrantLock lock : locks) Check.equal(lock.isLocked(), lock.toString().contains("deep"));
  }
}
