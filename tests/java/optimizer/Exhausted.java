// A frame that cannot be deoptimized, for want of memory, ends with that error and gives up its monitors.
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

  static void fill() {
    try {
      while (true) hoard = new Node(hoard);
    } catch (OutOfMemoryError full) {
      // That is the aim.
    }
  }

  static synchronized long work(int x) {
    synchronized (OUTER) {
      synchronized (INNER) {
        Node removed = new Node(null);
        removed.a = x;
        if (x > 0) hoard.a = removed.b;
        return removed.a;
      }
    }
  }

  public static void main(String[] args) {
    new Hot(Exhausted.class).gives(0L, "work", 0);
    Check.that(!Thread.holdsLock(OUTER));
    // A machine may keep a little back until it has thrown the error once.
    for (int i = 0; i < 4; i++) fill();
    try {
      work(1);
    } catch (OutOfMemoryError allowed) {
      // Either in the allocation, or in deoptimizing.
    }
    hoard = null;
    Check.that(!Thread.holdsLock(OUTER) && !Thread.holdsLock(INNER) && !Thread.holdsLock(Exhausted.class));
  }
}
