// A heap of 300 GiB shifts references further. Only the headers of its arrays are touched.
// options: -Xmx300g
// skip: stress compstress hotspot (those would touch it all)
import java.util.*;

public class LargeHeap {
  static class Base {
    int first = 1;
  }

  static class Derived extends Base {
    Object second;
  }

  static Object mirror;

  public static void main(String[] args) {
    Check.equal(300L << 30, Runtime.getRuntime().maxMemory());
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
    for (int i = 0; i < slabs.size(); i++) Check.equal(i, slabs.get(i)[0]);
    small.forEach((key, value) -> Check.equal(key % 2000 + 1, ((byte[]) value.second).length + value.first));
    Check.same(Derived.class, mirror);
    Check.that(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() > 270L << 30);
  }
}
