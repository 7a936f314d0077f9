// A frame is deoptimized even when the heap has no room for its removed objects, so its handlers run.
// options: -Xmx16m -Dsun.reflect.inflationThreshold=2147483647
// skip: stress compstress (filling the heap would take too long)
public class Exhausted {
  static class Node {
    Node next;
    long a, b, c, d, e, f;

    Node(Node next) { this.next = next; }
  }

  static final Object OUTER = new Object(), INNER = new Object();
  static Node hoard;
  static OutOfMemoryError full;
  static long finished;

  // A machine may keep a little back until it has thrown the error a few times.
  static void fill() {
    for (int i = 0; i < 4; i++) {
      try {
        while (true) hoard = new Node(hoard);
      } catch (OutOfMemoryError error) {
        full = error;
      }
    }
  }

  static synchronized long locking(int x) {
    synchronized (OUTER) {
      synchronized (INNER) {
        Node removed = new Node(null);
        removed.a = x;
        if (x > 0) hoard.a = removed.b;
        return removed.a;
      }
    }
  }

  interface Step { void run(); }

  // Its call site has seen too many classes for any of them to be inlined.
  static long cleaningUp(Step step) {
    Node removed = new Node(null);
    removed.a = 7;
    try {
      step.run();
      return 0;
    } finally {
      finished += removed.a;
    }
  }

  static final int DEPTH = 1500;
  static final Object[] kept = new Object[2 * (DEPTH + 1)];

  static class Wide extends Node {
    long g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, bb, cc, dd, ee, ff, gg, hh, ii, jj;

    Wide() { super(null); }
  }

  // The handlers keep what was removed, so each frame adds to the heap.
  static void keeping(int depth, Step step) {
    Wide first = new Wide(), second = new Wide();
    try {
      if (depth == 0) step.run();
      else keeping(depth - 1, step);
    } catch (OutOfMemoryError error) {
      kept[2 * depth] = first;
      kept[2 * depth + 1] = second;
      throw error;
    } finally {
      finished++;
    }
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Exhausted.class);
    hot.gives(0L, "locking", 0);
    Check.that(!Thread.holdsLock(OUTER));
    fill();
    try {
      locking(1);
    } catch (OutOfMemoryError allowed) {
      // Where the object was not removed.
    }
    hoard = null;
    Check.that(!Thread.holdsLock(OUTER) && !Thread.holdsLock(INNER) && !Thread.holdsLock(Exhausted.class));

    Step[] idle = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}};
    Step exhausting = () -> {
      fill();
      throw full;
    };
    for (int i = 0; i < 120; i++) hot.givesOnce(0L, "cleaningUp", idle[i % idle.length]);
    hot.gives(0L, "cleaningUp", idle[0]);
    finished = 0;
    try {
      cleaningUp(exhausting);
    } catch (OutOfMemoryError expected) {
      hoard = null;
    }
    Check.equal(7L, finished);

    for (int i = 0; i < 300; i++) keeping(3, idle[i % idle.length]);
    finished = 0;
    try {
      keeping(DEPTH, exhausting);
    } catch (OutOfMemoryError expected) {
      hoard = null;
    }
    Check.equal(DEPTH + 1, finished);
  }
}
