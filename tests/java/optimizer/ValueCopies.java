import java.util.Arrays;
import java.util.Random;

// Clones, short copies, short comparisons and small matrices, which need no call.
public class ValueCopies {
  static class Point implements Cloneable {
    int x = 3;
    long y = 4;
    String name = "p";

    Point copy() throws CloneNotSupportedException { return (Point) clone(); }
  }

  static class Tagged extends Point { double tag = 0.5; }

  // graph: moved
  // lacks: = (new|.*call)
  static long moved(Point point) throws CloneNotSupportedException {
    Point copy = point.copy();
    copy.x++;
    return copy.x + copy.y + point.x;
  }

  static String classOfCopy(Point point) throws CloneNotSupportedException {
    Point copy = point.copy();
    return copy.getClass().getSimpleName() + copy.name + (copy instanceof Tagged tagged ? tagged.tag : "");
  }

  enum Size { SMALL, MEDIUM, LARGE }

  // graph: ordinals
  // lacks: = (new|.*call)
  static int ordinals(int start) {
    for (Size size : Size.values()) start = start * 10 + size.ordinal();
    return start;
  }

  // graph: ownValues
  // lacks: short-copy|call
  static Size ownValues(int index) {
    Size.values()[index] = null;
    return Size.values()[index];
  }

  // graph: matrix
  // lacks: new-multi-array
  static int matrix(int columns) {
    int[][] rows = new int[3][columns];
    rows[1][0] = 7;
    return rows[0][0] + rows[1][0] + rows[2].length;
  }

  // graph: fused
  // holds: multiply-add
  static double fused(double a, double b, double c) { return Math.fma(a, b, c) + Math.fma(b, a, a); }

  static boolean same(String left, String right) { return left.equals(right); }

  static void copy(short[] from, int start, short[] to, int at, int count) { System.arraycopy(from, start, to, at, count); }

  static void copy(Object[] from, int start, Object[] to, int at, int count) { System.arraycopy(from, start, to, at, count); }

  static void comparesEveryLengthAndPlace() {
    for (int round = 0; round < Check.scaled(40); round++) {
      for (int length = 0; length < 20; length++) {
        String text = "abcdefghijklmnopqrstuvwxyz".substring(0, length);
        Check.equal(true, same(text, new String(text.toCharArray())));
        Check.equal(false, same(text, text + "\0"));
        for (int place = 0; place < length; place++) {
          char[] other = text.toCharArray();
          other[place] = '?';
          Check.equal(false, same(text, new String(other)));
        }
      }
    }
  }

  // Within one array, so that the ranges overlap. The last tenth of the copies may be out of bounds.
  static void copiesAsAModelDoes() {
    Random random = new Random(5);
    int rounds = Check.scaled(20_000);
    short[] numbers = new short[40];
    Object[] objects = new Object[40];
    for (int round = 0; round < rounds; round++) {
      int slack = round > rounds * 9 / 10 ? 2 : 0;
      int count = random.nextInt(20) - slack;
      int start = random.nextInt(41 - count + 2 * slack) - slack;
      int at = random.nextInt(41 - count + 2 * slack) - slack;
      for (int i = 0; i < 40; i++) objects[i] = numbers[i] = (short) (1000 + i);
      boolean fits = count >= 0 && Math.min(start, at) >= 0 && Math.max(start, at) + count <= 40;
      int refusals = 0;
      try { copy(numbers, start, numbers, at, count); } catch (ArrayIndexOutOfBoundsException e) { refusals++; }
      try { copy(objects, start, objects, at, count); } catch (ArrayIndexOutOfBoundsException e) { refusals++; }
      Check.equal(fits ? 0 : 2, refusals);
      for (int i = 0; i < 40; i++) {
        short expected = (short) (1000 + (fits && i >= at && i < at + count ? i - at + start : i));
        Check.equal(expected, numbers[i]);
        Check.equal(expected, objects[i]);
      }
    }
  }

  static String stored(Object[] from, Object[] to) {
    copy(from, 0, to, 0, 2);
    return Arrays.toString(to);
  }

  public static void main(String[] args) {
    Hot hot = new Hot(ValueCopies.class);
    hot.gives(11L, "moved", new Point());
    hot.gives("Pointp", "classOfCopy", new Point());
    hot.gives("Taggedp0.5", "classOfCopy", new Tagged());
    hot.gives(7012, "ordinals", 7);
    hot.gives(Size.LARGE, "ownValues", 2);
    hot.gives(9, "matrix", 2);
    hot.givesOnce(NegativeArraySizeException.class, "matrix", -1);
    hot.gives(0x1p-54 + Math.fma(10, 0.1, 0.1), "fused", 0.1, 10.0, -1.0);
    hot.gives("[a, b]", "stored", new String[] {"a", "b"}, new String[2]);
    hot.givesOnce(ArrayStoreException.class, "stored", new Object[] {"a", 1}, new String[2]);
    comparesEveryLengthAndPlace();
    copiesAsAModelDoes();
  }
}
