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
        if (x > 0) hoard.next.next = new Node(removed).next.next;
        return removed.a;
      }
    }
  }

  public static void main(String[] args) {
    new Hot(Exhausted.class).gives(0L, "work", 0);
    Check.that(!Thread.holdsLock(OUTER));
    fill();
    try {
      work(1);
    } catch (OutOfMemoryError allowed) {
      // Unless both objects were removed, or fit.
    }
    hoard = null;
    Check.that(!Thread.holdsLock(OUTER) && !Thread.holdsLock(INNER) && !Thread.holdsLock(Exhausted.class));
  }
}
