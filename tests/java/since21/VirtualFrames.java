// What a virtual thread's frames hold survives being suspended, whichever tier ran them.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

public class VirtualFrames {
  static int pause(int value) {
    Thread.yield();
    return value;
  }

  static String join(int a, long b, String c, float d, double e, Object f, int g) {
    return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g;
  }

  // Constants, copies of locals and computed values all lie on the operand stack across the call.
  static String operands(int small, long large, float single, String text) {
    return join(small, large + 1, text, single, 2.5, null, pause(small * 2));
  }

  static long locals(int seed) {
    long large = (long) seed << 40;
    double half = seed / 2.0;
    int[] box = {seed};
    pause(0);
    {
      String reused = "x" + seed;
      large += pause(1) + reused.length();
    }
    float sharesItsSlot = seed;
    pause(0);
    return large + (long) (2 * half) + box[0] + (long) sharesItsSlot;
  }

  static long descend(int depth) {
    if (depth == 0) return 0;
    Long mine = 1000L + depth;
    return pause(1) + descend(depth - 1) + pause(0) + mine;
  }

  static void throwLate(int depth, int[] finished) {
    try {
      if (pause(depth) == 0) throw new IllegalStateException("late");
      throwLate(depth - 1, finished);
    } finally {
      finished[0] += pause(1);
    }
  }

  static int endless(int depth) {
    return (depth % 500 == 0 ? pause(0) : 0) + endless(depth + 1);
  }

  static volatile WeakReference<Object> watched;

  // The local is not read again, so whether it lives depends on the tier. It must not dangle.
  static void parkAfterLastUse() {
    Object unread = new Object();
    Object cleared = new Object();
    watched = new WeakReference<>(cleared);
    cleared = null;
    while (watched != null) LockSupport.park();
    System.gc();
  }

  static void clearedLocalsKeepNothing() throws InterruptedException {
    Thread thread = Thread.startVirtualThread(VirtualFrames::parkAfterLastUse);
    Virtual.await(thread, Thread.State.WAITING);
    System.gc();
    Object left = watched.get();
    watched = null;
    LockSupport.unpark(thread);
    thread.join();
    Check.same(null, left);
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle dropping = MethodHandles.dropReturn(MethodHandles.lookup()
        .findStatic(VirtualFrames.class, "pause", MethodType.methodType(int.class, int.class)));
    Virtual.run(2, () -> Check.hot(() -> {
      Check.equal("-3 8589934593 text 1.5 2.5 null -6", operands(-3, 1L << 33, 1.5f, "text"));
      Check.equal((7L << 40) + 3 + 21, locals(7));
      dropping.invokeExact(1);
    }));
    Virtual.run(2, () -> {
      long depth = Check.scaled(2000);
      Check.equal(1001 * depth + depth * (depth + 1) / 2, descend((int) depth));
      int[] finished = {0};
      Check.fails(IllegalStateException.class, "late", () -> throwLate(20, finished));
      Check.equal(21, finished[0]);
    });
    // HotSpot does not count frozen frames against the stack, and would fill its heap.
    if (Virtual.ON_BREVE && Check.scaled(100) == 100) {
      Virtual.run(1, () -> Check.fails(StackOverflowError.class, () -> endless(0)));
    }
    clearedLocalsKeepNothing();
  }
}
