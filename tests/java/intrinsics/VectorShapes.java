// Loops with conditions, several results, narrow values, raw memory, either direction and either kind of
// counter leave in vectors what they leave one element at a time. Each case gets a copy of the class
// Kernel, in which the switch folds away, and is compared with a copy that `paced` keeps scalar.
// options: -XX:+IgnoreUnrecognizedVMOptions -XX:+EagerOptimizer -XX:-BackgroundCompilation
// skip: int template nocaches warm (only the optimizer knows vectors)
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.Random;
import jdk.internal.misc.Unsafe;

public class VectorShapes {
  static final int BODIES = 38;
  static final int RISING = 0, FALLING = 1, IN_LONGS = 2, UNTIL_EQUAL = 3;
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final Random RANDOM = new Random(16);
  static volatile int paced;
  static int nextBody, nextOrder;
  static boolean nextIsPaced;

  interface Loop {
    Object run(Vectors.Data t, int from, int to, int k);
  }

  static final class Kernel implements Loop {
    static final int BODY = nextBody, ORDER = nextOrder;
    static final boolean IS_PACED = nextIsPaced;

    public Object run(Vectors.Data t, int from, int to, int k) {
      int n = 7, m = k, i = ORDER == FALLING ? to - 1 : from;
      long sum = 1, wide = from;
      double real = 5;
      if (ORDER == UNTIL_EQUAL && from > to) return null;
      for (; ORDER == FALLING ? i >= from : ORDER == IN_LONGS ? wide < to : ORDER == RISING ? i < to : i != to;
          i += ORDER == FALLING ? -1 : 1, wide++) {
        if (IS_PACED) n += paced;
        int j = ORDER == IN_LONGS ? (int) wide : i;
        switch (BODY) {
          case 0 -> { if (t.x[j] > k) n++; }
          case 1 -> { if (t.b[j] < 0) sum += t.l[j + k]; }
          case 2 -> t.x[j] = t.x2[j + k] > 60 ? 60 : t.x2[j + k];
          case 3 -> { if (t.f[j] > 0) t.f2[j + k] = t.f[j] * 2; }
          case 4 -> { if (t.c[j] >= 0x4000 && t.c[j] < 0xc000) t.c2[j + k] ^= 0x20; }
          case 5 -> { n = Math.min(n, t.x[j]); m = Math.max(m, t.s[j]); sum -= t.x[j]; }
          case 6 -> { if (t.l[j] > sum) sum = t.l[j]; }
          case 7 -> real = Math.min(real, t.f[j] == t.f[j] ? t.f[j] : 0);
          case 8 -> real = Math.max(real, t.d[j]);
          case 9 -> t.f[j] = Math.min(Math.max(t.f2[j + k], 0f), 0.8f);
          case 10 -> t.d[j] = Math.max(t.d[j], -t.d2[j + k]);
          case 11 -> t.b[j] = (byte) ((t.b[j] & 255) * (t.b2[j + k] & 255) >> 8);
          case 12 -> t.b[j] = (byte) (t.b2[j + k] * 3 + (t.b[j] >> 2) + (t.b[j] >>> 3) + (t.b[j] << 9));
          case 13 -> t.s[j] = (short) Math.min(Math.max(t.s[j] + t.b[j], -30000), 30000);
          case 14 -> t.c[j] = (char) (Math.max(t.c[j], t.c2[j + k]) + Math.abs(t.b[j]) + (t.c[j] >> 3));
          case 15 -> { t.x[j] = (int) t.f[j]; t.s[j] = (short) t.d[j]; }
          case 16 -> t.l[j] = (long) t.d[j] + (long) t.f[j];
          case 17 -> t.l[j] = t.l[j] * t.l2[j + k] + (t.l[j] >> k) + Long.rotateRight(t.l[j], t.x[j]);
          case 18 -> n += Integer.bitCount(t.x[j]) + Long.numberOfLeadingZeros(t.l[j] >>> 9) + Integer.reverseBytes(t.x[j]);
          case 19 -> t.x[j] = t.x2[t.x2.length - 1 - j] + j;
          case 20 -> t.b[t.b.length - 1 - j] = (byte) (t.b2[j] + j * 3);
          case 21 -> { if (j + k < 100 && j + k >= 0) n ^= t.x[j + k]; }
          case 22 -> { if ((t.x[j] & 4) == 0) t.l[j] = j; else t.l[j] += n; }
          case 23 -> { if (t.s[j] < -9000 || t.d[j] != t.d2[j + k]) n += 2; else m -= t.b[j]; }
          case 24 -> t.x[j] += t.x2[50];
          case 25 -> { if (t.x[j] < n) { n = t.x[j]; m = j; } }
          case 26 -> n = t.x[j] < 0 ? 0 : n + 1;
          case 27 -> sum += UNSAFE.getInt(t.x, 16 + 4L * Objects.checkIndex(j, t.x.length));
          case 28 -> UNSAFE.putInt(t.x, 16 + 4L * Objects.checkIndex(j, t.x.length), t.x2[j + k] + 1);
          case 29 -> UNSAFE.putShort(t.b, 16 + 2L * Objects.checkIndex(j, t.b.length / 2), t.b2[j + k]);
          case 30 -> t.x[j] = t.x[j - 1] + 1;
          case 31 -> t.x[j - 1] = t.x[j] << t.b[j] ^ t.x2[j + k] >> t.b[j];
          case 32 -> t.d[j] = !(t.d2[j + k] <= 0.5) ? t.l[j] : t.x[j];
          case 33 -> n += Integer.compareUnsigned(t.s[j], t.b[j]) < 0 ? 1 : 0;
          case 34 -> { if (k > 0) t.s[j] = (byte) t.x[j]; sum += 3; }
          case 35 -> t.l[j] = t.l2[j + k];
          case 36 -> t.x[j] = 0;
          default -> { sum += t.b[j] * t.b2[j + k]; t.f[j] = Float.intBitsToFloat(t.x[j] & 0x3fffffff); }
        }
      }
      return new Object[] {n, m, i, sum, real};
    }
  }

  static Loop copyOf(byte[] kernel, boolean isPaced) throws ReflectiveOperationException {
    nextIsPaced = isPaced;
    return (Loop) MethodHandles.lookup().defineHiddenClass(kernel, true).lookupClass().getDeclaredConstructor().newInstance();
  }

  static Object outcome(Loop loop, Vectors.Data data, int from, int to, int k) {
    try {
      return new Object[] {loop.run(data, from, to, k), data.all()};
    } catch (IndexOutOfBoundsException thrown) {
      return data.all();
    }
  }

  static void check(Loop tested, Loop scalar, int longest, boolean mayFail) {
    int length = 80 + RANDOM.nextInt(longest), k = RANDOM.nextInt(RANDOM.nextBoolean() ? 7 : 71);
    long seed = RANDOM.nextLong();
    boolean shares = RANDOM.nextBoolean();
    k = k % 2 == 0 ? k / 2 : -k / 2;
    int from = Math.max(1, -k) + RANDOM.nextInt(3) - (mayFail ? RANDOM.nextInt(3) : 0);
    int last = (nextBody == 29 ? length / 2 : length) - Math.max(1, k) + (mayFail ? 40 : 0);
    int to = RANDOM.nextBoolean() ? last : from - 2 + RANDOM.nextInt(Math.max(1, last - from));
    if (!Objects.deepEquals(outcome(scalar, new Vectors.Data(seed, length, shares), from, to, k),
            outcome(tested, new Vectors.Data(seed, length, shares), from, to, k))) {
      throw new AssertionError("body " + nextBody + " in order " + nextOrder + " from " + from + " to " + to + " with " + k);
    }
  }

  // With an argument, each body runs in every order and not just in one.
  public static void main(String[] args) throws Throwable {
    byte[] kernel = VectorShapes.class.getResourceAsStream("VectorShapes$Kernel.class").readAllBytes();
    for (nextBody = 0; nextBody < BODIES; nextBody += Boolean.getBoolean("test.stressed") ? 12 : 1) {
      int chosen = RANDOM.nextInt(UNTIL_EQUAL + 1);
      for (nextOrder = RISING; nextOrder <= UNTIL_EQUAL; nextOrder++) {
        if (args.length == 0 && nextOrder != chosen) continue;
        Loop tested = copyOf(kernel, false), scalar = copyOf(kernel, true);
        // A loop that is usually long aligns its accesses.
        int usual = RANDOM.nextBoolean() ? 100 : 900;
        Vectors.Data warm = new Vectors.Data(0, 2 * usual, false);
        for (boolean mayFail : new boolean[] {false, true}) {
          for (int i = 0; i < Check.scaled(150); i++) tested.run(warm, 2, usual, i % 3 - 1);
          for (int i = 0; i < Check.scaled(25); i++) check(tested, scalar, usual, mayFail);
        }
      }
    }
  }
}
