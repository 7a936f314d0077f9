// Math, BigInteger, checksums and digests, against other ways to the same results.
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class NumberRoutines {
  static final Random RANDOM = new Random(3);
  static final double[] EDGES = {
      0.0, -0.0, 1, -1, 2, -3, 0.5, 10, 1e300, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};

  static double randomDouble() {
    return RANDOM.nextBoolean() ? EDGES[RANDOM.nextInt(EDGES.length)] : RANDOM.nextGaussian() * 20;
  }

  // Each may be one ulp from the truth.
  static void checkClose(double expected, double actual) {
    if (Double.isFinite(expected) && expected != 0) {
      Check.that(Math.abs(expected - actual) <= Math.ulp(expected));
    } else {
      Check.equal(expected, actual);
    }
  }

  static void math(double x, double y) {
    checkClose(StrictMath.sin(x), Math.sin(x));
    checkClose(StrictMath.cos(x), Math.cos(x));
    checkClose(StrictMath.tan(x), Math.tan(x));
    checkClose(StrictMath.log(x), Math.log(x));
    checkClose(StrictMath.log10(x), Math.log10(x));
    Check.equal(22, Math.log10(1e22));
    checkClose(StrictMath.exp(x), Math.exp(x));
    checkClose(StrictMath.pow(x, y), Math.pow(x, y));
    Check.equal(1e15, Math.pow(10, 15));
    boolean isUnordered = x != x || y != y;
    boolean isLess = Double.compare(x, y) < 0;
    Check.equal(isUnordered ? Double.NaN : isLess ? x : y, Math.min(x, y));
    Check.equal(isUnordered ? Double.NaN : isLess ? y : x, Math.max(x, y));
    Check.equal((float) Math.min(x, y), Math.min((float) x, (float) y));
    Check.equal((float) Math.max(x, y), Math.max((float) x, (float) y));
    // What the rounding of a product has lost.
    float a = (float) RANDOM.nextGaussian();
    Check.equal((float) ((double) a * a - a * a), Math.fma(a, a, -a * a));
    double b = RANDOM.nextGaussian();
    Check.equal(new BigDecimal(b).pow(2).subtract(new BigDecimal(b * b)).doubleValue(),
        Math.fma(b, b, -b * b));
  }

  static void remainder(long dividend, long divisor) {
    double expected =
        divisor == 0 ? Double.NaN : Math.copySign(dividend % divisor, (double) dividend);
    Check.equal(expected, (double) dividend % divisor);
    Check.equal(expected / 4, dividend / 4.0 % (divisor / 4.0));
    Check.equal(-0.0f, -0.0f % (divisor | 1));
    Check.equal(-2, -0x1p63 % 3);
  }

  static final String[] ODD_NUMBERS = {"", "-", ".", "1.", ".5", "-0", "1e", "e5", "1e+2", "+1", " 1", "1 ", "1e999", "1e-999", "4.9e-324", "2e-324",
      "inf", "nan", "infinity", "NaN", "-Infinity", "0x1p3", "0x10", "1_0", "1\u0660", "9007199254740993", "16777217", "1.4e-45", "3.4028236e38"};

  static String parsed(String text) {
    try {
      return Double.parseDouble(text) + " " + Float.parseFloat(text);
    } catch (NumberFormatException malformed) {
      return "malformed";
    }
  }

  // A blank at the end leaves the text to the JDK's own code.
  static void parsing(int round) {
    double near = Double.longBitsToDouble(RANDOM.nextLong() >>> 2);
    BigDecimal tie = new BigDecimal((float) (RANDOM.nextDouble() * 1e6)).add(new BigDecimal(Math.scalb(1.0, -RANDOM.nextInt(12))));
    for (String text : new String[] {ODD_NUMBERS[round % ODD_NUMBERS.length], "" + near, "" + tie, RANDOM.nextLong() + "e" + RANDOM.nextInt(-40, 20)})
      Check.equal(parsed(text + " "), parsed(text));
    Check.equal(near, Double.parseDouble("" + near));
  }

  static double mixOfFunctions() {
    double sum = 0;
    for (double x = 0.1; x < 1; x += 0.1)
      sum = sum * 1e-9 + Math.pow(Math.sin(x), Math.log(x)) + Math.exp(x);
    return sum;
  }

  // Long runs of ones make long carries.
  static BigInteger randomNumber(int bits) {
    BigInteger top = BigInteger.ONE.shiftLeft(bits);
    return RANDOM.nextInt(3) == 0 ? top.subtract(BigInteger.valueOf(1 + RANDOM.nextInt(9)))
                                  : top.add(new BigInteger(bits, RANDOM));
  }

  static void bigIntegers(int mostBits) {
    BigInteger a = randomNumber(4 + RANDOM.nextInt(mostBits));
    BigInteger b = randomNumber(4 + RANDOM.nextInt(mostBits));
    Check.equal(new BigInteger[] {a, BigInteger.ZERO}, a.multiply(b).divideAndRemainder(b));
    Check.equal(new BigInteger[] {a, BigInteger.ZERO}, a.multiply(a).divideAndRemainder(a));
    BigInteger modulus = b.setBit(0);
    Check.equal(a.pow(5).mod(modulus), a.modPow(BigInteger.valueOf(5), modulus));
  }

  static int crc(int polynomial, byte[] bytes, int start, int end) {
    int state = -1;
    for (int i = start; i < end; i++) {
      state ^= bytes[i] & 0xff;
      for (int bit = 0; bit < 8; bit++) state = state >>> 1 ^ -(state & 1) & polynomial;
    }
    return ~state;
  }

  static int adler(byte[] bytes, int start, int end) {
    int low = 1;
    int high = 0;
    for (int i = start; i < end; i++) {
      low = (low + (bytes[i] & 0xff)) % 65521;
      high = (high + low) % 65521;
    }
    return high << 16 | low;
  }

  static int inTwoParts(Checksum checksum, byte[] bytes, int start, int end) {
    int middle = start + RANDOM.nextInt(end - start + 1);
    checksum.update(bytes, start, middle - start);
    checksum.update(bytes, middle, end - middle);
    return (int) checksum.getValue();
  }

  static void checksums(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    int start = RANDOM.nextInt(length / 4 + 1);
    int end = length - RANDOM.nextInt(length / 4 + 1);
    Check.equal(crc(0xedb88320, bytes, start, end), inTwoParts(new CRC32(), bytes, start, end));
    Check.equal(crc(0x82f63b78, bytes, start, end), inTwoParts(new CRC32C(), bytes, start, end));
    Check.equal(adler(bytes, start, end), inTwoParts(new Adler32(), bytes, start, end));
  }

  static void printDigest(String algorithm) throws NoSuchAlgorithmException {
    Random random = new Random(4);
    byte[] bytes = new byte[400];
    random.nextBytes(bytes);
    MessageDigest digest = MessageDigest.getInstance(algorithm);
    for (int i = 0; i < 500; i++) digest.update(bytes, random.nextInt(100), random.nextInt(300));
    System.out.println(HexFormat.of().formatHex(digest.digest(), 0, 8));
  }

  public static void main(String[] args) throws NoSuchAlgorithmException {
    double interpreted = mixOfFunctions();
    for (int round = 0; round < Check.scaled(800); round++) {
      math(randomDouble(), randomDouble());
      remainder(RANDOM.nextLong() >> 11 + RANDOM.nextInt(53),
          RANDOM.nextLong() >> 50 + RANDOM.nextInt(14));
      parsing(round);
      Check.equal(interpreted, mixOfFunctions());
      bigIntegers(round % 200 == 199 ? 20_000 : round % 8 == 0 ? 2500 : 200);
      checksums(RANDOM.nextInt(200));
    }
    printDigest("MD5"); // expect: c8ebd94d3d3b362b
    printDigest("SHA-1"); // expect: 0b060c7c14c503a3
    printDigest("SHA-256"); // expect: 45d09401a6a3d467
  }
}
