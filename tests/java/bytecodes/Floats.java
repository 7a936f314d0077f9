// Floating point rounds, compares and converts as JVMS 2.8 says.
// expect-log: compiled Floats::checkComparisons
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;

public class Floats {
  static final double[] EDGES = {Double.NaN, 0.0, -0.0, 1, -1, 0.5, -2.5, Double.MIN_VALUE,
      Double.MAX_VALUE, Float.MAX_VALUE, 0x1p31, -0x1p31, 0x1p31 - 0.5, -0x1p31 - 1, 0x1p63, -0x1p63,
      0x1p64, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

  static long bits(double value) { return Double.doubleToRawLongBits(value); }
  static boolean isNaN(double value) { return (bits(value) & Long.MAX_VALUE) > 0x7ffL << 52; }
  static long rank(double value) { return bits(value) < 0 ? -(bits(value) & Long.MAX_VALUE) : bits(value); }

  static int expectedOrder(double a, double b) {
    if (isNaN(a) || isNaN(b)) return 8 | 64 | 128;
    return rank(a) < rank(b) ? 11 | 128 : rank(a) == rank(b) ? 22 | 64 | 128 : 56 | 64;
  }

  static void checkComparisons(double a, double b, float c, float d) {
    Check.equal(expectedOrder(a, b), (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0)
        | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a > b) ? 128 : 0));
    Check.equal(expectedOrder(c, d), (c < d ? 1 : 0) | (c <= d ? 2 : 0) | (c == d ? 4 : 0)
        | (c != d ? 8 : 0) | (c >= d ? 16 : 0) | (c > d ? 32 : 0) | (!(c < d) ? 64 : 0) | (!(c > d) ? 128 : 0));
    boolean unordered = isNaN(a) || isNaN(b), less = Double.compare(a, b) < 0;
    Check.equal(unordered ? Double.NaN : less ? a : b, Math.min(a, b));
    Check.equal(unordered ? Double.NaN : less ? b : a, Math.max(a, b));
    Check.equal(Double.longBitsToDouble(bits(a) ^ Long.MIN_VALUE), -a);
    Check.equal(Double.longBitsToDouble(bits(c) ^ Long.MIN_VALUE), -c);
    Check.equal(Double.longBitsToDouble(bits(a) & Long.MAX_VALUE), Math.abs(a));
  }

  static long truncated(double value, long min, long max) {
    if (isNaN(value)) return 0;
    if (Math.abs(value) > 0x1p70) return value < 0 ? min : max;
    if (Math.abs(value) < 1) return 0;
    return new BigDecimal(value).toBigInteger()
        .max(BigInteger.valueOf(min)).min(BigInteger.valueOf(max)).longValue();
  }

  static void checkTruncation(double a, float b) {
    Check.equal(truncated(a, Integer.MIN_VALUE, Integer.MAX_VALUE), (int) a);
    Check.equal(truncated(b, Integer.MIN_VALUE, Integer.MAX_VALUE), (int) b);
    Check.equal(truncated(a, Long.MIN_VALUE, Long.MAX_VALUE), (long) a);
    Check.equal(truncated(b, Long.MIN_VALUE, Long.MAX_VALUE), (long) b);
  }

  // Whole numbers, so that BigInteger gives the exact result and rounds it once.
  static void checkRounding(long first, long second) {
    Check.equal(BigInteger.valueOf(first).doubleValue(), (double) first);
    Check.equal(BigInteger.valueOf(first).floatValue(), (float) first);
    Check.equal(BigInteger.valueOf((int) first).floatValue(), (float) (int) first);
    double a = first, b = second;
    BigInteger x = new BigDecimal(a).toBigInteger(), y = new BigDecimal(b).toBigInteger();
    if (x.signum() == 0 || y.signum() == 0) return;
    Check.equal(x.add(y).doubleValue(), a + b);
    Check.equal(x.subtract(y).doubleValue(), a - b);
    Check.equal(x.multiply(y).doubleValue(), a * b);
    Check.equal(Math.copySign(x.remainder(y).doubleValue(), a), a % b);
    Check.equal(Math.scalb(x.shiftLeft(256).divide(y).doubleValue(), -256), a / b);
    // A double is wide enough that rounding twice changes nothing.
    float c = first, d = second;
    Check.equal((float) ((double) c + d), c + d);
    Check.equal((float) ((double) c - d), c - d);
    Check.equal((float) ((double) c * d), c * d);
    Check.equal((float) ((double) c / d), c / d);
    Check.equal((float) ((double) c % d), c % d);
  }

  static void checkSpecialValues(double zero, double one, double infinity) {
    Check.equal(0.0, -zero + 0.0);
    Check.equal(0.0, 0.0 - zero);
    Check.equal(-0.0, -zero * 1.0);
    Check.equal(Double.NaN, infinity * 0.0);
    Check.equal(Double.NaN, one % zero);
    Check.equal(Double.NaN, infinity % one);
    Check.equal(-1.0, -one % infinity);
    Check.equal(Double.NEGATIVE_INFINITY, one / -zero);
    Check.equal(Double.MIN_VALUE, Double.MIN_NORMAL * one / 0x1p52);
    Check.equal(Float.POSITIVE_INFINITY, (float) (one * 1e39));
    Check.equal(-0.0, Math.sqrt(-zero));
    Check.equal(Double.NaN, Math.sqrt(-one));
    Check.equal(-0.0, Math.ceil(-one / 2));
    Check.equal(-1.0, Math.floor(-one / 2));
    Check.equal(2.0, Math.rint(one * 2.5));
    double near = one + 0x1p-30;
    Check.equal(0x1p-29, near * near - 1);
    Check.equal(0x1p-29 + 0x1p-60, Math.fma(near, near, -1));
  }

  public static void main(String[] args) {
    Random random = new Random(2);
    Check.hot(() -> {
      long a = random.nextLong() >> random.nextInt(64);
      checkRounding(a, random.nextLong() >> random.nextInt(64));
      checkTruncation(a * 1.7, a * 1.7f);
      checkSpecialValues(0, 1, Double.POSITIVE_INFINITY);
    });
    for (double a : EDGES) {
      checkTruncation(a, (float) a);
      for (double b : EDGES) {
        for (int again = 0; again < 2; again++) checkComparisons(a, b, (float) a, (float) b);
      }
    }
  }
}
