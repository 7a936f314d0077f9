// Objects that do not escape are not allocated, and deoptimization makes them exactly as they would be.
import java.util.List;

public class Escapes {
  static class Point {
    int x;
    byte small;
    double real;
    Point next;

    Point(int x) { this.x = x; }
  }

  static Point published;

  // graph: fields
  // lacks: = (new|load|store)
  static int fields(int x) {
    Point point = new Point(x);
    for (int i = 0; i < x; i++) point.small += 100;
    return point.x + point.small;
  }

  // graph: nested
  // lacks: = new
  static int nested(int x) {
    Point outer = new Point(1);
    outer.next = new Point(x);
    return outer.x + outer.next.x;
  }

  static int sum(int... terms) {
    int sum = 0;
    for (int term : terms) sum += term;
    return sum;
  }

  // graph: counted
  // lacks: = (new|atomic)
  static long counted(int x) {
    java.util.concurrent.atomic.AtomicLong total = new java.util.concurrent.atomic.AtomicLong(x);
    java.util.concurrent.atomic.AtomicInteger state = new java.util.concurrent.atomic.AtomicInteger(5);
    int changes = (state.compareAndSet(x, 7) ? 1 : 0) + (total.compareAndSet(5, -1L << 40) ? 10 : 0);
    total.addAndGet(state.getAndSet(changes));
    return total.get() * 100 + state.incrementAndGet();
  }

  static int weigh(Object... parts) {
    int weight = 0;
    for (Object part : parts) weight += part instanceof Integer number ? number : part.toString().length();
    return weight;
  }

  // graph: boxedArguments
  // lacks: = (new|box)
  static int boxedArguments(int x) { return weigh(x, "text", x + 1); }

  // graph: variableArguments
  // lacks: = new
  static int variableArguments(int x) { return sum(x, 2, x); }

  // graph: iterator
  // lacks: = new
  static int iterator(List<String> words) {
    int length = 0;
    for (String word : words) length += word.length();
    return length;
  }

  // graph: locked
  // lacks: = (new|monitor)
  static int locked(int x) {
    Point point = new Point(x);
    synchronized (point) {
      return ++point.x;
    }
  }

  // graph: escapes
  // holds: = new Escapes.Point
  static int escapes(int x) { return (published = new Point(x)).x; }

  // graph: restored
  // deoptimizes: cold-branch
  static String restored(int x) {
    Point outer = new Point(x), inner = new Point(x + 1);
    outer.next = inner;
    long[] array = {x, -1L << 40};
    synchronized (inner) {
      synchronized (inner) {
        inner.real = x / 2.0;
        outer.small = (byte) (x + 200);
        if (x > 1) return describe(outer, inner, array);
      }
    }
    return "usual";
  }

  static String describe(Point outer, Point inner, long[] array) {
    Check.that(Thread.holdsLock(inner) && !Thread.holdsLock(outer) && outer.next == inner);
    Check.equal(new long[] {3, -1L << 40}, array);
    Check.that(outer.x == 3 && outer.small == -53 && inner.x == 4 && inner.real == 1.5);
    return "restored";
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Escapes.class);
    hot.gives(47, "fields", 3);
    hot.gives(6, "nested", 5);
    hot.gives(12, "variableArguments", 5);
    for (int i = 0; i < 100; i++) counted(4 + i % 2);
    hot.gives(901L, "counted", 4);
    hot.gives(((-1L << 40) + 7) * 100 + 12, "counted", 5);
    hot.gives(2005, "boxedArguments", 1000);
    hot.gives(6, "iterator", new java.util.ArrayList<>(List.of("a", "bb", "ccc")));
    hot.gives(2, "locked", 1);
    hot.gives(1, "escapes", 1);
    hot.gives("usual", "restored", 1);
    hot.gives("restored", "restored", 3);
  }
}
