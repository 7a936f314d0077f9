import java.util.*;

/** Fills a heap of 300 GiB, in which references are shifted further, but touches little of it. */
public class LargeHeap {
  static class Base {
    int first = 1;
  }

  static class Derived extends Base {
    Object second;
  }

  static Object mirror;

  static void check(boolean holds) {
    if (!holds) throw new AssertionError();
  }

  public static void main(String[] args) {
    check(Runtime.getRuntime().maxMemory() == 300L << 30);
    List<long[]> slabs = new ArrayList<>();
    Map<Integer, Derived> small = new HashMap<>();
    for (int i = 0; i < 68; i++) {
      slabs.add(new long[1 << 29]);
      slabs.get(i)[0] = i;
      for (int key = 0; key < 2000; key++) {
        Derived value = new Derived();
        value.second = new byte[key];
        small.put(i % 8 * 2000 + key, value);
        mirror = Derived.class;
      }
      if (i % 30 == 0) System.gc();
    }
    for (int i = 0; i < slabs.size(); i++) check(slabs.get(i)[0] == i);
    small.forEach((key, value) -> check(((byte[]) value.second).length + value.first == key % 2000 + 1));
    check(mirror == Derived.class);
    System.out.println(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() >> 30);
  }
}
