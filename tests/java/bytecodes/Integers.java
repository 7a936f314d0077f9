// Integer arithmetic agrees with BigInteger, whether an operand is a variable or a constant.
// expect-log: compiled Integers::checkInts
import java.math.BigInteger;
import java.util.Random;

public class Integers {
  static final long[] EDGES = {0, 1, -1, 2, 7, 31, 32, 63, 64, -128, 255, 4095, 4096, 65536,
      Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

  static BigInteger big(long value) { return BigInteger.valueOf(value); }

  static void checkInts(int a, int b) {
    BigInteger x = big(a), y = big(b);
    Check.equal(x.add(y).intValue(), a + b);
    Check.equal(x.subtract(y).intValue(), a - b);
    Check.equal(x.multiply(y).intValue(), a * b);
    Check.equal(x.negate().intValue(), -a);
    Check.equal(x.and(y).intValue(), a & b);
    Check.equal(x.or(y).intValue(), a | b);
    Check.equal(x.xor(y).intValue(), a ^ b);
    Check.equal(x.shiftLeft(b & 31).intValue(), a << b);
    Check.equal(x.shiftRight(b & 31).intValue(), a >> b);
    Check.equal(x.and(big(0xffffffffL)).shiftRight(b & 31).intValue(), a >>> b);
    if (b != 0) {
      Check.equal(x.divide(y).intValue(), a / b);
      Check.equal(x.remainder(y).intValue(), a % b);
    }
    Check.equal(mask(x.compareTo(y)), (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0)
        | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0));
    Check.equal(mask(x.signum()), (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a == 0 ? 4 : 0)
        | (a != 0 ? 8 : 0) | (a >= 0 ? 16 : 0) | (a > 0 ? 32 : 0));
  }

  static void checkLongs(long a, long b) {
    BigInteger x = big(a), y = big(b);
    int count = (int) b;
    Check.equal(x.add(y).longValue(), a + b);
    Check.equal(x.subtract(y).longValue(), a - b);
    Check.equal(x.multiply(y).longValue(), a * b);
    Check.equal(x.negate().longValue(), -a);
    Check.equal(x.and(y).longValue(), a & b);
    Check.equal(x.or(y).longValue(), a | b);
    Check.equal(x.xor(y).longValue(), a ^ b);
    Check.equal(x.shiftLeft(count & 63).longValue(), a << count);
    Check.equal(x.shiftRight(count & 63).longValue(), a >> count);
    Check.equal(x.mod(big(1).shiftLeft(64)).shiftRight(count & 63).longValue(), a >>> count);
    if (b != 0) {
      Check.equal(x.divide(y).longValue(), a / b);
      Check.equal(x.remainder(y).longValue(), a % b);
    }
    Check.equal(mask(x.compareTo(y)), (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0)
        | (a != b ? 8 : 0) | (a >= b ? 16 : 0) | (a > b ? 32 : 0));
    Check.equal(x.multiply(y).shiftRight(64).longValue(), Math.multiplyHigh(a, b));
  }

  static int mask(int order) { return order < 0 ? 11 : order == 0 ? 22 : 56; }

  static int hide(int value) { return new int[] {value}[0]; }
  static long hide(long value) { return new long[] {value}[0]; }

  static void checkConstants(int a) {
    int[] divisors = {1, -1, 2, -2, 3, 7, 10, -10, 1024, 641, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE};
    int[] quotients = {a / 1, a / -1, a / 2, a / -2, a / 3, a / 7, a / 10, a / -10, a / 1024, a / 641,
        a / (1 << 30), a / Integer.MAX_VALUE, a / Integer.MIN_VALUE};
    int[] remainders = {a % 1, a % -1, a % 2, a % -2, a % 3, a % 7, a % 10, a % -10, a % 1024, a % 641,
        a % (1 << 30), a % Integer.MAX_VALUE, a % Integer.MIN_VALUE};
    int[] products = {a * 1, a * -1, a * 2, a * -2, a * 3, a * 7, a * 10, a * -10, a * 1024, a * 641,
        a * (1 << 30), a * Integer.MAX_VALUE, a * Integer.MIN_VALUE};
    for (int i = 0; i < divisors.length; i++) {
      Check.equal(a / divisors[i], quotients[i]);
      Check.equal(a % divisors[i], remainders[i]);
      Check.equal(a * divisors[i], products[i]);
    }
    Check.equal(a - hide(Integer.MIN_VALUE), a - Integer.MIN_VALUE);
    Check.equal(hide(4097) - a, 4097 - a);
    Check.equal(a & hide(0x12345678), a & 0x12345678);
    Check.equal(a ^ hide(-1), ~a);
    Check.equal(hide(1) << a, 1 << a);
    Check.equal(a, a >>> 32);
    Check.equal(a << hide(31), a << -1);
    Check.equal(hide(-70000) < a, -70000 < a);
    int stepped = a;
    stepped += 32767;
    stepped -= 129;
    stepped += -32768;
    Check.equal(a + hide(-130), stepped);
  }

  static void checkConstants(long a) {
    long[] divisors = {1, -1, 2, 3, 7, -10, 1L << 31, 1L << 40, 1_000_000_007L, Long.MAX_VALUE, Long.MIN_VALUE};
    long[] quotients = {a / 1, a / -1, a / 2, a / 3, a / 7, a / -10, a / (1L << 31), a / (1L << 40),
        a / 1_000_000_007L, a / Long.MAX_VALUE, a / Long.MIN_VALUE};
    long[] remainders = {a % 1, a % -1, a % 2, a % 3, a % 7, a % -10, a % (1L << 31), a % (1L << 40),
        a % 1_000_000_007L, a % Long.MAX_VALUE, a % Long.MIN_VALUE};
    for (int i = 0; i < divisors.length; i++) {
      Check.equal(a / divisors[i], quotients[i]);
      Check.equal(a % divisors[i], remainders[i]);
    }
    Check.equal(a & hide(0xffffffffL), a & 0xffffffffL);
    Check.equal(a | hide(0x80000000L), a | 0x80000000L);
    Check.equal(a - hide(-0x80000000L), a - -0x80000000L);
    Check.equal(a * hide(0x123456789abcdefL), a * 0x123456789abcdefL);
    Check.equal(a > hide(1L << 32), a > 1L << 32);
    Check.equal(a, a << 64);
    Check.equal(a >>> hide(33), a >>> 97);
  }

  // An int that came from a long must not keep its upper half.
  static void checkNarrowing(long a) {
    BigInteger x = big(a);
    Check.equal(x.shiftLeft(32).longValue() >> 32, (int) a);
    Check.equal(x.shiftLeft(48).longValue() >> 48, (short) a);
    Check.equal(x.shiftLeft(56).longValue() >> 56, (byte) a);
    Check.equal(x.and(big(0xffff)).longValue(), (char) a);
    Check.equal(EDGES[3], EDGES[(int) (a << 32 | 3)]);
    Check.equal(5, new byte[(int) (a << 32 | 5)].length);
    Check.equal(x.intValue() == 0, (int) a == 0);
  }

  static void checkBitCounts(long a) {
    int ones = 0, leading = 64, trailing = 64;
    long reversed = 0;
    for (int bit = 0; bit < 64; bit++) {
      if ((a >> bit & 1) == 0) continue;
      if (ones++ == 0) trailing = bit;
      leading = 63 - bit;
      reversed |= 1L << (bit ^ 56);
    }
    Check.equal(ones, Long.bitCount(a));
    Check.equal(ones, Integer.bitCount((int) a) + Integer.bitCount((int) (a >> 32)));
    Check.equal(leading, Long.numberOfLeadingZeros(a));
    Check.equal(trailing, Long.numberOfTrailingZeros(a));
    Check.equal(Math.min(leading, 32), Integer.numberOfLeadingZeros((int) (a >> 32)));
    Check.equal(Math.min(trailing, 32), Integer.numberOfTrailingZeros((int) a));
    Check.equal(reversed, Long.reverseBytes(a));
    Check.equal((int) (reversed >> 32), Integer.reverseBytes((int) a));
  }

  static void check(long a, long b) {
    checkInts((int) a, (int) b);
    checkLongs(a, b);
    checkConstants((int) a);
    checkConstants(a);
    checkNarrowing(a);
    checkBitCounts(a);
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    for (int i = 0; i < Check.scaled(1000); i++) {
      check(random.nextLong() >> random.nextInt(64), random.nextLong() >> random.nextInt(64));
    }
    for (int i = 1; i <= Check.scaled(EDGES.length); i++) {
      for (long b : EDGES) check(EDGES[EDGES.length - i], b);
    }
  }
}
