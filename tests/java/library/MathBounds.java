// Every function of Math that the VM supplies keeps to its specification, at special, hard and
// random arguments, and gives the same result in each tier.
// skip: stress compstress (the functions allocate nothing, and their references much)
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class MathBounds {
  static final Random RANDOM = new Random(5);
  static final double[] SPECIAL = {0, 1, 2, 3, 0.5, 1.5, 2.5, 10, Math.nextDown(0.5), Math.nextDown(1.0), Math.nextUp(1.0), Math.nextUp(2.0),
      0x1p40 - 0.5, 0x1p53 - 1, 0x1p53, 0x1p63, 709.78, 709.79, 745.13, 745.14, 1074, Math.PI / 2, Math.PI,
      Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};
  /** The bits of pi that are needed to reduce the largest double. */
  static final int PRECISION = 1200;

  /** atan(1 / n), scaled by 2^PRECISION. */
  static BigInteger arctangentOfInverse(int n) {
    BigInteger sum = BigInteger.ZERO, power = BigInteger.ONE.shiftLeft(PRECISION).divide(BigInteger.valueOf(n));
    for (int k = 1; power.signum() != 0; k += 2) {
      sum = sum.add(power.divide(BigInteger.valueOf(k)));
      power = power.divide(BigInteger.valueOf(-n * n));
    }
    return sum;
  }

  /** For some exponents, the double nearest to a multiple of pi/2, from the continued fraction of 2^exponent / (pi/2). */
  static List<Double> hardAngles() {
    BigInteger quarterTurn = arctangentOfInverse(5).shiftLeft(3).subtract(arctangentOfInverse(239).shiftLeft(1));
    List<Double> angles = new ArrayList<>();
    for (int exponent = -52; exponent <= 970; exponent += exponent < 0 ? 1 : 7) {
      BigInteger numerator = quarterTurn, denominator = BigInteger.ONE.shiftLeft(PRECISION + exponent).mod(quarterTurn);
      BigInteger best = BigInteger.ZERO, next = BigInteger.ONE;
      while (next.bitLength() <= 53) {
        BigInteger[] division = numerator.divideAndRemainder(denominator);
        BigInteger following = division[0].multiply(next).add(best);
        best = next;
        next = following;
        numerator = denominator;
        denominator = division[1];
      }
      angles.add(Math.scalb(best.doubleValue(), exponent));
    }
    return angles;
  }

  static double random() {
    return switch (RANDOM.nextInt(3)) {
      case 0 -> Double.longBitsToDouble(RANDOM.nextLong());
      case 1 -> RANDOM.nextInt(-40, 40) / 2.0;
      default -> Math.scalb(RANDOM.nextGaussian(), RANDOM.nextInt(-10, 10));
    };
  }

  static double[] all(double x, double y) {
    float a = (float) x, b = (float) y;
    return new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.log(x), Math.exp(x), Math.pow(x, y),
        Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.abs(x), Math.min(x, y), Math.max(x, y),
        Math.abs(a), Math.min(a, b), Math.max(a, b)};
  }

  /** The optimizer may fold these. */
  static double[] ofConstants() {
    double x = 0x1.6ac5b262ca1ffp849, y = -0.5;
    float a = (float) x, b = (float) y;
    return new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.log(x), Math.exp(x), Math.pow(x, y),
        Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.abs(x), Math.min(x, y), Math.max(x, y),
        Math.abs(a), Math.min(a, b), Math.max(a, b)};
  }

  /** Each is less than an ulp from the truth, so they are the same or neighbours. Special cases are exact. */
  static void checkClose(double strict, double actual, double x) {
    boolean isSpecial = !Double.isFinite(strict) || strict == 0 || x == 0 || !Double.isFinite(x);
    if (isSpecial || actual != Math.nextUp(strict) && actual != Math.nextDown(strict)) Check.equal(strict, actual);
  }

  static double whole(double x, RoundingMode mode) {
    if (!(Math.abs(x) < 0x1p52)) return x;
    double stand = x != 0 && Math.abs(x) < 0.25 ? Math.copySign(0.25, x) : x;  // spares hundreds of digits
    return Math.copySign(new BigDecimal(stand).setScale(0, mode).longValue(), x);
  }

  static double ordered(double x, double y, int sign) {
    return x != x || y != y ? Double.NaN : Double.compare(x, y) * sign > 0 ? x : y;
  }

  static double magnitude(double x) { return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & Long.MAX_VALUE); }

  static void checkAgainstSpecification(double x, double y, double[] results) {
    double[] strict = {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.log(x), StrictMath.exp(x), StrictMath.pow(x, y)};
    float a = (float) x, b = (float) y;
    double[] exact = {whole(x, RoundingMode.FLOOR), whole(x, RoundingMode.CEILING), whole(x, RoundingMode.HALF_EVEN), StrictMath.sqrt(x),
        magnitude(x), ordered(x, y, -1), ordered(x, y, 1), magnitude(a), ordered(a, b, -1), ordered(a, b, 1)};
    for (int i = 0; i < strict.length; i++) checkClose(strict[i], results[i], x);
    for (int i = 0; i < exact.length; i++) Check.equal(exact[i], results[strict.length + i]);
    if (y == 0 || y == 1) Check.equal(y == 0 ? 1 : x, results[5]);
  }

  /** An integer's integer power is exact if a double can hold it. */
  static void checkWholePowers() {
    for (long base = -12; base <= 12; base++) {
      long power = 1;
      for (int exponent = 0; exponent < 54 && Math.abs(power) < 1L << 53; exponent++, power *= base) {
        Check.equal((double) power, Math.pow(base, exponent));
      }
    }
  }

  static void checkExactArithmetic() {
    long p = RANDOM.nextLong(), q = RANDOM.nextLong() >> RANDOM.nextInt(64);
    Check.equal(BigInteger.valueOf(p).multiply(BigInteger.valueOf(q)).shiftRight(64).longValue(), Math.multiplyHigh(p, q));
    int root = RANDOM.nextInt(1 << 26);
    Check.equal(root, Math.sqrt((double) root * root));
    // One rounding gives other results than two.
    Check.equal(0x1p-104, Math.fma(1 + 0x1p-52, 1 + 0x1p-52, -1 - 0x1p-51));
    Check.equal(0x1.002002p0f, Math.fma(1 + 0x1p-12f, 1 + 0x1p-12f, 0x1p-80f));
    Check.equal(Double.MAX_VALUE, Math.fma(Double.MAX_VALUE, 2, -Double.MAX_VALUE));
    Check.equal(Double.NaN, Math.fma(0, Double.POSITIVE_INFINITY, 1));
    Check.equal(0.0, Math.fma(-0.0, 0.0, 0.0));
    Check.equal(-0.0, Math.fma(-0.0, 0.0, -0.0));
  }

  public static void main(String[] args) {
    List<double[]> arguments = new ArrayList<>();
    for (double angle : hardAngles()) arguments.add(new double[] {RANDOM.nextBoolean() ? angle : -angle, random()});
    for (double x : SPECIAL) {
      for (double y : SPECIAL) {
        for (int signs = 0; signs < 4; signs++) arguments.add(new double[] {signs % 2 == 0 ? x : -x, signs < 2 ? y : -y});
      }
    }
    for (int i = 0; i < 1000; i++) arguments.add(new double[] {random(), random()});

    List<double[]> first = new ArrayList<>();
    for (double[] pair : arguments) first.add(all(pair[0], pair[1]));
    for (int i = 0; i < first.size(); i++) {
      double x = arguments.get(i)[0], y = arguments.get(i)[1];
      try {
        checkAgainstSpecification(x, y, first.get(i));
      } catch (AssertionError wrong) {
        throw new AssertionError("at " + Double.toHexString(x) + " and " + Double.toHexString(y), wrong);
      }
    }
    double[] unfolded = all(0x1.6ac5b262ca1ffp849, -0.5);
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < first.size(); i++) {
        Check.equal(first.get(i), all(arguments.get(i)[0], arguments.get(i)[1]));
        Check.equal(unfolded, ofConstants());
      }
      checkWholePowers();
    }
    Check.hot(MathBounds::checkExactArithmetic);
  }
}
