// floorDiv and floorMod have no branch, and agree with exact arithmetic.
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;

public class FlooredDivision {
  static final long[] EDGES = {1, -1, 2, -2, 7, 60, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

  // graph: ofInts
  // lacks: = branch
  static int ofInts(int x, int y) {
    return Math.floorDiv(x, y) + 3 * Math.floorMod(x, y) + 5 * Math.floorDiv(x, 60) + 7 * Math.floorMod(x, 16) + 11 * Math.floorDiv(x, Integer.MIN_VALUE);
  }

  static long ofLongs(long x, long y) {
    return Math.floorDiv(x, y) + 3 * Math.floorMod(x, y) + 5 * Math.floorDiv(x, 8) + 7 * Math.floorMod(x, 1000L) + 11 * Math.floorMod(x, -4L);
  }

  static long quotient(long x, long y) { return BigDecimal.valueOf(x).divide(BigDecimal.valueOf(y), RoundingMode.FLOOR).longValue(); }

  static long modulus(long x, long y) { return x - quotient(x, y) * y; }

  static void check(Hot hot, long x, long y) {
    hot.givesOnce(quotient(x, y) + 3 * modulus(x, y) + 5 * quotient(x, 8) + 7 * modulus(x, 1000) + 11 * modulus(x, -4), "ofLongs", x, y);
    int a = (int) x, b = (int) y;
    if (b == 0) return;
    long expected = quotient(a, b) + 3 * modulus(a, b) + 5 * quotient(a, 60) + 7 * modulus(a, 16) + 11 * quotient(a, Integer.MIN_VALUE);
    hot.givesOnce((int) expected, "ofInts", a, b);
  }

  public static void main(String[] args) {
    Hot hot = new Hot(FlooredDivision.class);
    hot.gives(-4 + 3 - 5 + 63, "ofInts", -7, 2);
    hot.gives(-4L + 3 - 5 + 7 * 993 - 33, "ofLongs", -7L, 2L);
    Random random = new Random(4);
    for (long y : EDGES) {
      for (long x : EDGES) check(hot, x, y);
      for (int i = 0; i < 20; i++) check(hot, random.nextLong() >> 3 * i, y);
      check(hot, 0, y);
    }
    hot.givesOnce(ArithmeticException.class, "ofInts", 1, 0);
  }
}
