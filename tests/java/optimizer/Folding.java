// Constant folding, value numbering, load elimination, strength reduction and the removal of checks.
import java.util.List;

public class Folding {
  record Range(int low, int high) {}
  static class Cell { int value, other; volatile int flag; }

  static final int SIZE = Integer.parseInt("12");
  static final Range RANGE = new Range(3, 10);
  static final List<Integer> LIST = List.of(5, 6, 7);

  // graph: staticFinals
  // holds: return +31$
  // lacks: load|call|binary
  static int staticFinals() { return SIZE * 2 + RANGE.high() - RANGE.low(); }

  // The list's array is @Stable.
  // graph: stableElement
  // holds: return +6$
  // lacks: load|call
  static int stableElement() { return LIST.get(1); }

  // graph: numbering
  // holds 1: binary multiply
  static int numbering(int a, int b) { return (a * b + 1) ^ (a * b + 2); }

  // graph: loads
  // holds 1: load field value
  // lacks: load field other
  static int loads(Cell cell, int x) {
    int first = cell.value;
    cell.other = x;
    return first + cell.value + cell.other;
  }

  // graph: aliases
  // holds 2: load field value
  static int aliases(Cell a, Cell b) {
    int first = a.value;
    b.value = first + 1;
    return a.value - first;
  }

  // graph: acquires
  // holds 2: load field value
  static int acquires(Cell cell) { return cell.value + cell.flag + cell.value; }

  // graph: powersOfTwo
  // holds: binary shift-left v[0-9]+ 3$
  // holds: binary shift-right v[0-9]+ 2$
  // holds: binary and v[0-9]+ 15$
  // lacks: multiply|divide|remainder|guard
  static int powersOfTwo(int x) { return x * 8 + (x >>> 1) / 4 + (x >>> 1) % 16; }

  // graph: classQuestions
  // lacks: call
  static boolean classQuestions(Class<?> type) {
    return type.isPrimitive() && Integer.class.getSuperclass() == Number.class && Runnable.class.getSuperclass() == null;
  }

  // graph: rotation
  // holds: rotate-left
  // lacks: shift
  static long rotation(long x) { return x << 5 | x >>> 59; }

  // graph: nullChecks
  // lacks: guard
  static int nullChecks(Cell cell) { return cell == null ? -1 : cell.value + cell.other; }

  // graph: typeChecks
  // holds 1: instanceof
  static int typeChecks(Object object) { return object instanceof Cell ? ((Cell) object).value : -1; }

  // graph: maskedIndex
  // lacks: range-check
  static int maskedIndex(int x) { return (new int[16])[x & 15]; }

  // graph: sameIndex
  // holds 1: range-check
  static int sameIndex(int[] array, int i) { return array[i] += 0 * array[i]; }

  // That the index is not below the length, unsigned, does not make it the greater.
  static int unsignedFact(int[] array, int i) {
    if (i > 0) return 0;
    try {
      return array[i];
    } catch (ArrayIndexOutOfBoundsException e) {
      return i == array.length ? 1 : 2;
    }
  }

  // graph: intrinsics
  // lacks: = call
  static int intrinsics(int x) { return Math.max(Integer.bitCount(x), Integer.numberOfLeadingZeros(x)) + (int) Math.sqrt(x); }

  public static void main(String[] args) {
    Hot hot = new Hot(Folding.class);
    Cell cell = new Cell();
    hot.gives(31, "staticFinals");
    hot.gives(6, "stableElement");
    hot.gives(true, "classQuestions", void.class);
    hot.givesOnce(false, "classQuestions", int[].class);
    hot.gives(3, "numbering", 3, 4);
    hot.gives(5, "loads", cell, 5);
    hot.gives(0, "acquires", cell);
    hot.gives(-1, "nullChecks", (Object) null);
    hot.gives(5, "nullChecks", cell);
    hot.gives(-1, "typeChecks", "");
    hot.gives(0, "typeChecks", cell);
    hot.gives(1, "aliases", cell, cell);
    hot.gives(814, "powersOfTwo", 100);
    hot.gives(48L, "rotation", Long.MIN_VALUE + 1);
    hot.gives(0, "maskedIndex", -1);
    hot.gives(4, "sameIndex", new int[] {4}, 0);
    hot.gives(1, "unsignedFact", new int[0], 0);
    hot.gives(2, "unsignedFact", new int[0], -1);
    hot.gives(31, "intrinsics", 16);
  }
}
