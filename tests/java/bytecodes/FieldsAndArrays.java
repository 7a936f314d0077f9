// Loads and stores of every width touch their own bytes only, and check what they must.
// expect-log: compiled FieldsAndArrays::checkArrays
import java.util.Arrays;

public class FieldsAndArrays {
  static class Base {
    byte b; long j; boolean z; Object l; char c;
  }

  static class Derived extends Base {
    short s; double d; int i; float f; byte b;
    volatile byte vb; volatile char vc; volatile short vs; volatile long vj;
    volatile float vf; volatile double vd; volatile Object vl;
  }

  static byte sb; static char sc; static short ss; static boolean sz; static int si;
  static long sj; static float sf; static double sd; static Object sl; static volatile long svj;

  static void checkFields(long v) {
    Derived o = new Derived();
    Check.that(o.j == 0 && o.l == null && !o.z && o.d == 0 && o.b == 0 && o.vl == null);
    o.vl = o.l = sl = o;
    o.vd = o.d = sd = v;
    o.vf = o.f = sf = v;
    o.vj = o.j = sj = svj = v;
    o.i = si = (int) v;
    o.vs = o.s = ss = (short) v;
    o.vc = o.c = sc = (char) v;
    o.vb = o.b = sb = (byte) v;
    ((Base) o).b = (byte) ~v;
    o.z = sz = v < 0;
    Check.that(o.vl == o && o.l == o && sl == o && o.z == v < 0 && sz == v < 0);
    Check.that(o.vd == v && o.d == v && sd == v && o.vf == v && o.f == v && sf == v);
    Check.that(o.vj == v && o.j == v && sj == v && svj == v && o.i == (int) v && si == (int) v);
    Check.equal(3L * (short) v, o.vs + o.s + ss);
    Check.equal(3L * (char) v, o.vc + o.c + sc);
    Check.equal(3L * (byte) v, o.vb + o.b + sb);
    Check.equal((byte) ~v, ((Base) o).b);
  }

  static void checkArrays(long v, int at) {
    byte[] b = new byte[3]; char[] c = new char[3]; short[] s = new short[3]; int[] i = new int[3];
    long[] j = new long[3]; float[] f = new float[3]; double[] d = new double[3];
    boolean[] z = new boolean[3]; Object[] l = new Object[3];
    b[at] = (byte) v; c[at] = (char) v; s[at] = (short) v; i[at] = (int) v;
    j[at] = v; f[at] = v; d[at] = v; z[at] = true; l[at] = b;
    Check.that(b[1] == (byte) v && c[1] == (char) v && s[1] == (short) v && i[1] == (int) v);
    Check.that(j[1] == v && f[1] == v && d[1] == v && z[1] && l[1] == b);
    for (int k = 0; k < 3; k += 2) {
      Check.that((b[k] | c[k] | s[k] | i[k] | j[k]) == 0 && f[k] + d[k] == 0 && !z[k] && l[k] == null);
    }
    b[at] += 200;
    j[at]++;
    Check.equal((byte) (v + 200), b[at]);
    Check.equal(v + 1, j[at]);
  }

  static void checkBounds(int index) {
    String message = "Index " + index + " out of bounds for length 4";
    Class<ArrayIndexOutOfBoundsException> type = ArrayIndexOutOfBoundsException.class;
    Check.fails(type, message, () -> sb = new byte[] {1, 2, 3, 4}[index]);
    Check.fails(type, message, () -> (new double[4])[index] = 1);
    Check.fails(type, message, () -> ((Object[]) new String[4])[index] = 1);
    Check.fails(type, "Index -1 out of bounds for length 0", () -> si = (new int[0])[-1]);
    Check.fails(type, "Index 2147483647 out of bounds for length 1", () -> (new long[1])[Integer.MAX_VALUE] = 1);
  }

  static void checkAllocation(int length) {
    long[] dirty = new long[length];
    for (long element : dirty) Check.equal(0, element);
    Arrays.fill(dirty, -1);
    for (byte element : new byte[length]) Check.equal(0, element);
    String[][][] cube = new String[2][length % 4][];
    Check.that(cube[0] != cube[1] && cube[1].length == length % 4);
    Check.same(String[][].class, cube[0].getClass());
    Check.equal(0, (new int[2][3][4])[1][2][3]);
    Check.fails(NegativeArraySizeException.class, "-1", () -> sl = new int[-1]);
    Check.fails(NegativeArraySizeException.class, "-2147483648", () -> sl = new Object[Integer.MIN_VALUE]);
    Check.fails(NegativeArraySizeException.class, "-3", () -> sl = new char[0][-3]);
  }

  static void checkCopies(int from, int to, int count) {
    char[] chars = new char[80];
    Object[] objects = new Object[80];
    for (int i = 0; i < 80; i++) objects[i] = chars[i] = (char) i;
    char[] original = chars.clone();
    System.arraycopy(chars, from, chars, to, count);
    System.arraycopy(objects, from, objects, to, count);
    for (int i = 0; i < 80; i++) {
      Check.equal(i >= to && i < to + count ? i - to + from : i, chars[i]);
      Check.equal(chars[i], (char) objects[i]);
    }
    Check.equal(from == to || count == 0 ? -1 : to, Arrays.mismatch(chars, original));
    String[] strings = new String[3];
    Check.fails(ArrayStoreException.class, () -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, strings, 0, 3));
    Check.equal(new String[] {"a", null, null}, strings);
    Check.fails(ArrayStoreException.class, () -> System.arraycopy(chars, 0, new short[9], 0, 0));
    Check.fails(ArrayIndexOutOfBoundsException.class, () -> System.arraycopy(chars, 1, chars, 0, Integer.MAX_VALUE));
  }

  public static void main(String[] args) {
    java.util.Random random = new java.util.Random(3);
    int[] badIndices = {4, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 30};
    Check.hot(() -> {
      checkFields(random.nextLong());
      checkArrays(random.nextLong(), 1);
      checkBounds(badIndices[random.nextInt(badIndices.length)]);
      checkAllocation(random.nextInt(70));
      checkCopies(random.nextInt(10), random.nextInt(10), random.nextInt(70));
    });
    Check.fails(OutOfMemoryError.class, () -> sl = new long[Integer.MAX_VALUE]);
  }
}
