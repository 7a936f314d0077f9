// A frame keeps alive the references that it will still use, and finds them after a move.
import java.lang.ref.WeakReference;

public class Liveness {
  static void liveOnlyInHandler(boolean collect) {
    int[] kept = {7};
    try {
      if (collect) System.gc();
      throw new IllegalStateException();
    } catch (IllegalStateException e) {
      Check.equal(7, kept[0]);
    }
  }

  // One slot holds a reference on one path, and on the other a number that looks like one.
  static long sharedSlot(boolean reference, boolean collect) {
    long result;
    if (reference) {
      long[] array = {5};
      if (collect) System.gc();
      result = array[0];
    } else {
      int number = 0x1234568;
      if (collect) System.gc();
      result = number;
    }
    if (collect) System.gc();
    return result;
  }

  static void lockedButUnused(boolean collect) {
    WeakReference<Object> weak;
    Object lock = new Object();
    synchronized (lock) {
      weak = new WeakReference<>(lock);
      if (collect) System.gc();
      Check.that(Thread.holdsLock(weak.get()));
    }
  }

  static int chain(int depth, int[] mine, boolean collect) {
    if (depth == 0 && collect) System.gc();
    return depth == 0 ? mine[0] : chain(depth - 1, new int[] {depth}, collect) + mine[0];
  }

  public static void main(String[] args) {
    int rounds = Check.scaled(Check.HOT);
    for (int round = 0; round <= rounds; round++) {
      boolean collect = round == 0 || round == rounds;
      liveOnlyInHandler(collect);
      Check.equal(5 + 0x1234568, sharedSlot(true, collect) + sharedSlot(false, collect));
      lockedButUnused(collect);
      Check.equal(55 + 100, chain(10, new int[] {100}, collect));
    }
  }
}
