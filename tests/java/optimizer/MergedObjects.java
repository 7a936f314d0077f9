// New objects that branches or loops merge are not allocated, and keep their identity when they are rebuilt.
public class MergedObjects {
  static class Pair {
    static final Pair NONE = new Pair(-1, -1);
    int first;
    final long second;

    Pair(int first, long second) { this.first = first; this.second = second; }
  }

  // graph: summed
  // lacks: = new
  static long summed(int count) {
    Pair sum = Pair.NONE;
    for (int i = 0; i < count; i++) sum = new Pair(sum.first + 1, sum.second + i);
    return sum.first + sum.second;
  }

  static Pair find(int key) { return key % 3 == 0 ? null : key % 3 == 1 ? Pair.NONE : new Pair(key, 2); }

  // graph: found
  // lacks: = new
  static long found(int count) {
    long sum = 0;
    Pair last = null;
    for (int key = 0; key < count; key++) {
      if (last != null) sum += last == Pair.NONE ? 100 : last.first * last.second;
      last = find(key);
    }
    return sum;
  }

  // graph: rebuilt
  // deoptimizes: cold-branch
  static String rebuilt(int count, int stop) {
    Pair last = null;
    for (int key = 0; key < count; key++) {
      last = key == 4 ? last : find(key);
      if (key == stop) return last == null ? "null" : last == Pair.NONE ? "none" : "new " + last.first;
    }
    return "";
  }

  // graph: twoNames
  // holds: = new MergedObjects.Pair
  static boolean twoNames(int count, boolean compares) {
    Pair made = new Pair(0, 0), other = made;
    for (int i = 0; i < count; i++) other = i % 2 == 0 ? new Pair(i, i) : made;
    return compares ? made == other : other.first == 0;
  }

  static int changedAfterTheMerge(int count) {
    Pair pair = Pair.NONE;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      Pair.NONE.first = i;
      sum += pair.first;
      pair = i % 2 == 0 ? new Pair(10, 0) : Pair.NONE;
    }
    Pair.NONE.first = -1;
    return sum;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(MergedObjects.class);
    hot.gives(53L, "summed", 10);
    hot.gives(300L + 4 + 10, "found", 9);
    hot.gives("", "rebuilt", 9, -1);
    hot.givesOnce("new 5", "rebuilt", 9, 5);
    hot.givesOnce("none", "rebuilt", 9, 1);
    hot.givesOnce("null", "rebuilt", 9, 4);
    hot.gives(true, "twoNames", 4, false);
    hot.givesOnce(true, "twoNames", 4, true);
    hot.gives(26, "changedAfterTheMerge", 5);
  }
}
