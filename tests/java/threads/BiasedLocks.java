// Monitors that optimized code has biased to one thread still exclude the next, and keep their hashes.
import java.util.concurrent.atomic.AtomicReferenceArray;

public class BiasedLocks {
  static class Cell {
    int count;

    synchronized void add() { addAgain(); }

    synchronized void addAgain() {
      Check.equal(true, Thread.holdsLock(this));
      count++;
    }

    synchronized int hashWhileHeld() throws InterruptedException {
      int hash = System.identityHashCode(this);
      notifyAll();
      wait(0, 1);
      Check.equal(true, Thread.holdsLock(this));
      return hash;
    }
  }

  public static void main(String[] args) throws Exception {
    Cell own = new Cell();
    Check.hot(own::add);
    Check.equal(false, Thread.holdsLock(own));
    Check.equal(own.hashWhileHeld(), own.hashCode());

    int cellCount = 50, threadCount = 3, rounds = Check.scaled(20_000) / cellCount + 1;
    var cells = new AtomicReferenceArray<Cell>(cellCount);
    int[][] hashes = new int[threadCount][cellCount];
    for (int i = 0; i < cellCount; i++) cells.set(i, new Cell());
    Thread[] threads = new Thread[threadCount];
    for (int t = 0; t < threadCount; t++) {
      int[] seen = hashes[t];
      threads[t] = new Thread(() -> {
        for (int i = 0; i < cellCount; i++) {
          for (int round = 0; round < rounds; round++) cells.get(i).add();
          seen[i] = cells.get(i).hashCode();
        }
      });
      threads[t].start();
    }
    for (Thread thread : threads) thread.join();
    for (int i = 0; i < cellCount; i++) {
      Check.equal(threadCount * rounds, cells.get(i).count);
      for (int[] seen : hashes) Check.equal(cells.get(i).hashCode(), seen[i]);
    }
  }
}
