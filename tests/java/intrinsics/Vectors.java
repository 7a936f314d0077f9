// A loop that runs in vectors leaves what it would leave one element at a time. Each is compared
// with the same loop kept scalar by `paced`, on arrays that may be one and the same.
import java.util.Objects;
import java.util.Random;

public class Vectors {
  static final Random RANDOM = new Random(5);
  static final double[] EDGES = {0.0, -0.0, Double.NaN, 1 / 0.0, Double.MIN_VALUE, 0x1p31, -1e300};
  static volatile int paced;

  /** Two arrays of each type, the second of which may be the first. */
  static final class Data {
    byte[] b, b2;
    char[] c, c2;
    short[] s;
    int[] x, x2;
    long[] l, l2;
    float[] f, f2;
    double[] d, d2;

    Data(long seed, int length, boolean shares) {
      Random random = new Random(seed);
      b = new byte[length];
      c = new char[length];
      s = new short[length];
      x = new int[length];
      l = new long[length];
      f = new float[length];
      d = new double[length];
      for (int i = 0; i < length; i++) {
        l[i] = random.nextLong();
        boolean isEdge = l[i] % 16 == 0;
        x[i] = isEdge ? Integer.MIN_VALUE : (int) (l[i] >> 16);
        b[i] = (byte) (c[i] = (char) (s[i] = (short) (l[i] >> 8)));
        f[i] = (float) (d[i] = isEdge ? EDGES[random.nextInt(EDGES.length)] : x[i] / 1e7);
      }
      b2 = shares ? b : b.clone();
      c2 = shares ? c : c.clone();
      x2 = shares ? x : x.clone();
      l2 = shares ? l : l.clone();
      f2 = shares ? f : f.clone();
      d2 = shares ? d : d.clone();
    }

    Object[] all() { return new Object[] {b, b2, c, c2, s, x, x2, l, l2, f, f2, d, d2}; }
  }

  interface Loop {
    long run(Data t, int from, int to, int k);
  }

  /** Iteration `i`, with what the ones before it have gathered. */
  interface Step {
    long run(Data t, int i, int k, long gathered);
  }

  record Case(String name, long initial, Loop loop, Step step) {}

  static final Case[] CASES = {
    new Case("xor bytes", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.b[i] ^= t.b2[i + k];
      return 0;
    }, (t, i, k, r) -> { t.b[i] ^= t.b2[i + k]; return 0; }),
    new Case("fill bytes", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.b[i] = (byte) k;
      return 0;
    }, (t, i, k, r) -> { t.b[i] = (byte) k; return 0; }),
    new Case("copy chars", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.c[i + k] = t.c2[i];
      return 0;
    }, (t, i, k, r) -> { t.c[i + k] = t.c2[i]; return 0; }),
    new Case("multiply chars", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.c[i] = (char) (t.c2[i + k] * k + (t.c[i] << 3));
      return 0;
    }, (t, i, k, r) -> { t.c[i] = (char) (t.c2[i + k] * k + (t.c[i] << 3)); return 0; }),
    new Case("shift bytes", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.b[i] = (byte) ((t.b2[i + k] & 0xff) >> 3);
      return 0;
    }, (t, i, k, r) -> { t.b[i] = (byte) ((t.b2[i + k] & 0xff) >> 3); return 0; }),
    new Case("widen and narrow", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.s[i] = (short) ((byte) t.x[i] + (char) t.b[i] + (t.c[i] >>> 9) + t.s[i + k]);
      return 0;
    }, (t, i, k, r) -> { t.s[i] = (short) ((byte) t.x[i] + (char) t.b[i] + (t.c[i] >>> 9) + t.s[i + k]); return 0; }),
    new Case("mix ints", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.x[i] = Integer.rotateLeft(t.x2[i + k] * 31, 5) - Math.abs(t.x[i]) | 1;
      return 0;
    }, (t, i, k, r) -> { t.x[i] = Integer.rotateLeft(t.x2[i + k] * 31, 5) - Math.abs(t.x[i]) | 1; return 0; }),
    new Case("stencil", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.x[i] = Math.max(t.x2[i - 1], t.x2[i + 1]) + i * k;
      return 0;
    }, (t, i, k, r) -> { t.x[i] = Math.max(t.x2[i - 1], t.x2[i + 1]) + i * k; return 0; }),
    new Case("fixed element", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.x[i] += t.x2[k + 40];
      return 0;
    }, (t, i, k, r) -> { t.x[i] += t.x2[k + 40]; return 0; }),
    new Case("two stores", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.x[i + k] = t.x2[i] = -t.s[i];
      return 0;
    }, (t, i, k, r) -> { t.x[i + k] = t.x2[i] = -t.s[i]; return 0; }),
    new Case("longs", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.l[i] = (t.l2[i + k] >>> 7) + t.x[i] - (long) k;
      return 0;
    }, (t, i, k, r) -> { t.l[i] = (t.l2[i + k] >>> 7) + t.x[i] - (long) k; return 0; }),
    new Case("narrow longs", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.x[i] = (int) (t.l[i] >>> 20) + t.b[i + k];
      return 0;
    }, (t, i, k, r) -> { t.x[i] = (int) (t.l[i] >>> 20) + t.b[i + k]; return 0; }),
    new Case("floats", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.f[i] = Math.abs(t.f2[i + k]) / t.f[i] - t.x[i] * 0.1f;
      return 0;
    }, (t, i, k, r) -> { t.f[i] = Math.abs(t.f2[i + k]) / t.f[i] - t.x[i] * 0.1f; return 0; }),
    new Case("doubles", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.d[i] += t.d2[i + k] * (double) k - Math.sqrt(-t.d[i]);
      return 0;
    }, (t, i, k, r) -> { t.d[i] += t.d2[i + k] * (double) k - Math.sqrt(-t.d[i]); return 0; }),
    new Case("precisions", 0, (t, from, to, k) -> {
      for (int i = from; i < to; i++) t.f[i] = (float) (t.f2[i + k] * t.d[i] + t.x[i]);
      return 0;
    }, (t, i, k, r) -> { t.f[i] = (float) (t.f2[i + k] * t.d[i] + t.x[i]); return 0; }),
    new Case("sum", 7, (t, from, to, k) -> {
      int r = 7;
      for (int i = from; i < to; i++) r = r + t.x[i] * t.x2[i + k] + t.b[i];
      return r;
    }, (t, i, k, r) -> (int) r + t.x[i] * t.x2[i + k] + t.b[i]),
    new Case("long sum", -1, (t, from, to, k) -> {
      long r = -1;
      for (int i = from; i < to; i++) r = t.x[i] + r;
      return r;
    }, (t, i, k, r) -> t.x[i] + r),
    new Case("product", 3, (t, from, to, k) -> {
      int r = 3;
      for (int i = from; i < to; i++) r = r * (t.x[i] | 1);
      return r;
    }, (t, i, k, r) -> (int) r * (t.x[i] | 1)),
    new Case("minimum", 1000, (t, from, to, k) -> {
      int r = 1000;
      for (int i = from; i < to; i++) r = Math.min(r, t.c[i] + k);
      return r;
    }, (t, i, k, r) -> Math.min((int) r, t.c[i] + k)),
    new Case("maximum", -5, (t, from, to, k) -> {
      int r = -5;
      for (int i = from; i < to; i++) r = Math.max(t.x[i], r);
      return r;
    }, (t, i, k, r) -> Math.max(t.x[i], (int) r)),
    new Case("and", -1, (t, from, to, k) -> {
      long r = -1;
      for (int i = from; i < to; i++) r = r & (t.l[i] | t.l2[i + k] | t.l[i - 1] | t.l[i + 1]);
      return r;
    }, (t, i, k, r) -> r & (t.l[i] | t.l2[i + k] | t.l[i - 1] | t.l[i + 1])),
    new Case("xor and store", 0, (t, from, to, k) -> {
      int r = 0;
      for (int i = from; i < to; i++) r = r ^ (t.x[i] = t.x2[i + k] + 1);
      return r;
    }, (t, i, k, r) -> (int) r ^ (t.x[i] = t.x2[i + k] + 1)),
    new Case("running sum", 0, (t, from, to, k) -> {
      int r = 0;
      for (int i = from; i < to; i++) r = t.x[i] = r + t.x[i];
      return r;
    }, (t, i, k, r) -> t.x[i] = (int) r + t.x[i]),
    new Case("other counters", 0, (t, from, to, k) -> {
      int count = 0;
      for (int i = from, j = from + k; i <= to - 1; i++, count += 3) t.b[j++] = (byte) t.c[i];
      return count;
    }, (t, i, k, r) -> { t.b[i + k] = (byte) t.c[i]; return r + 3; }),
  };

  static Object outcome(Loop loop, Data data, int from, int to, int k) {
    try {
      return new Object[] {loop.run(data, from, to, k), data.all()};
    } catch (ArrayIndexOutOfBoundsException thrown) {
      return data.all();
    }
  }

  static void check(Case tested, boolean mayFail) {
    int length = 80 + RANDOM.nextInt(120);
    long seed = RANDOM.nextLong();
    boolean shares = RANDOM.nextBoolean();
    int k = RANDOM.nextInt(RANDOM.nextBoolean() ? 7 : 71);
    k = k % 2 == 0 ? k / 2 : -k / 2;
    int from = Math.max(1, -k) + RANDOM.nextInt(3) - (mayFail ? RANDOM.nextInt(3) : 0);
    int last = length - Math.max(1, k) + (mayFail ? 40 : 0);
    int to = RANDOM.nextBoolean() ? last : from - 2 + RANDOM.nextInt(last - from);
    Loop scalar = (t, start, end, offset) -> {
      long gathered = tested.initial;
      for (int i = start; i < end; i += 1 + paced)
        gathered = tested.step.run(t, i, offset, gathered);
      return gathered;
    };
    if (!Objects.deepEquals(outcome(scalar, new Data(seed, length, shares), from, to, k),
            outcome(tested.loop, new Data(seed, length, shares), from, to, k))) {
      throw new AssertionError(tested.name + " from " + from + " to " + to + " with " + k);
    }
  }

  public static void main(String[] args) {
    Data warm = new Data(0, 200, false);
    for (Case tested : CASES) {
      // Once a bounds check has failed, the loop is compiled again with the checks inside it.
      for (boolean mayFail : new boolean[] {false, true, true}) {
        for (int i = 0; i < Check.scaled(400); i++) tested.loop.run(warm, 1, 199, 1);
        for (int i = 0; i < Check.scaled(40); i++) check(tested, mayFail);
      }
    }
  }
}
