// A loop that lost its poll for being short gets it back before it runs long, or for ever.
// options: -XX:-BackgroundCompilation
// expect-log: deoptimized ShortLoops::rise.*long-loop
// skip: hotspot (some of its collectors do not poll in counted loops)
import java.util.function.IntSupplier;

public class ShortLoops {
  static volatile boolean isStopped;
  static volatile int progress;

  static int rise(int start, int limit, int stride) {
    int count = 0;
    for (int i = start; i < limit && !isStopped; i += stride) progress = ++count;
    return count;
  }

  static int riseThrough(int limit) {
    int count = 0;
    for (int i = 0; i <= limit && !isStopped; i++) progress = ++count;
    return count;
  }

  static int fall(int start, int limit, int stride) {
    int count = 0;
    for (int i = start; i >= limit && !isStopped; i += stride) progress = ++count;
    return count;
  }

  static void checkSafepointsDuring(IntSupplier endless) throws InterruptedException {
    isStopped = false;
    progress = 0;
    Thread looping = new Thread(endless::getAsInt);
    looping.start();
    while (progress == 0) Thread.yield();
    System.gc();
    isStopped = true;
    looping.join();
  }

  public static void main(String[] args) throws InterruptedException {
    // So that the way out is compiled too.
    for (int round = 0; round < 20_000; round++) {
      isStopped = round % 2 == 0;
      Check.equal(isStopped ? 0 : 4, rise(-3, 9, 3));
      Check.equal(isStopped ? 0 : 6, riseThrough(5));
      Check.equal(isStopped ? 0 : 5, fall(9, -3, -3));
    }
    checkSafepointsDuring(() -> rise(0, 9, 0));
    checkSafepointsDuring(() -> riseThrough(Integer.MAX_VALUE));
    checkSafepointsDuring(() -> fall(0, Integer.MIN_VALUE, -1));
  }
}
