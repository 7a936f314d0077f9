import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import jdk.incubator.vector.*;

/**
 * Times uses of the Vector API, in nanoseconds a call. They share one process, so that the library's
 * profiles see many species. Arguments choose among them.
 */
public class VectorUses {
  static final long NANOS_EACH = 400_000_000;
  static final int LENGTH = 1000;
  static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  static final VectorShuffle<Integer> REVERSED = VectorShuffle.fromOp(INTS, i -> INTS.length() - 1 - i);
  static final boolean FUSES = !Boolean.getBoolean("unfused");
  static final byte[] b = new byte[LENGTH], b2 = new byte[LENGTH];
  static final int[] x = new int[LENGTH], x2 = new int[LENGTH], places = new int[LENGTH];
  static final float[] f = new float[LENGTH], f2 = new float[LENGTH];
  static final double[] d = new double[LENGTH], d2 = new double[LENGTH];
  static long sink;

  static FloatVector addProduct(FloatVector left, FloatVector right, FloatVector sum) {
    return FUSES ? left.fma(right, sum) : left.mul(right).add(sum);
  }

  static float cosine(float[] left, float[] right) {
    FloatVector dot = FloatVector.zero(FLOATS), leftNorm = dot, rightNorm = dot;
    for (int i = 0; i < FLOATS.loopBound(left.length); i += FLOATS.length()) {
      FloatVector first = FloatVector.fromArray(FLOATS, left, i), second = FloatVector.fromArray(FLOATS, right, i);
      dot = addProduct(first, second, dot);
      leftNorm = addProduct(first, first, leftNorm);
      rightNorm = addProduct(second, second, rightNorm);
    }
    float norms = leftNorm.reduceLanes(VectorOperators.ADD) * rightNorm.reduceLanes(VectorOperators.ADD);
    return dot.reduceLanes(VectorOperators.ADD) / (float) Math.sqrt(norms);
  }

  static int dotOfBytes(byte[] left, byte[] right) {
    IntVector sums = IntVector.zero(IntVector.SPECIES_256);
    for (int i = 0; i < ByteVector.SPECIES_64.loopBound(left.length); i += 8) {
      Vector<Integer> first = ByteVector.fromArray(ByteVector.SPECIES_64, left, i).convertShape(VectorOperators.B2I, IntVector.SPECIES_256, 0);
      Vector<Integer> second = ByteVector.fromArray(ByteVector.SPECIES_64, right, i).convertShape(VectorOperators.B2I, IntVector.SPECIES_256, 0);
      sums = sums.add(first.mul(second));
    }
    return sums.reduceLanes(VectorOperators.ADD);
  }

  static int dotInParts(byte[] left, byte[] right) {
    IntVector sums = IntVector.zero(IntVector.SPECIES_128);
    for (int i = 0; i < ByteVector.SPECIES_64.loopBound(left.length); i += 8) {
      Vector<Short> first = ByteVector.fromArray(ByteVector.SPECIES_64, left, i).convertShape(VectorOperators.B2S, ShortVector.SPECIES_128, 0);
      Vector<Short> products = first.mul(ByteVector.fromArray(ByteVector.SPECIES_64, right, i).convertShape(VectorOperators.B2S, ShortVector.SPECIES_128, 0));
      sums = sums.add(products.convert(VectorOperators.S2I, 0)).add(products.convert(VectorOperators.S2I, 1));
    }
    return sums.reduceLanes(VectorOperators.ADD);
  }

  static int addWithMasks(double[] to, double[] from, double factor) {
    for (int i = 0; i < to.length; i += DOUBLES.length()) {
      VectorMask<Double> inRange = DOUBLES.indexInRange(i, to.length);
      DoubleVector.fromArray(DOUBLES, from, i, inRange).mul(factor).add(1, inRange).intoArray(to, i, inRange);
    }
    return 0;
  }

  static int find(byte[] text, byte wanted) {
    for (int i = 0; i < BYTES.loopBound(text.length); i += BYTES.length()) {
      VectorMask<Byte> found = ByteVector.fromArray(BYTES, text, i).eq(wanted);
      if (found.anyTrue()) return i + found.firstTrue();
    }
    return -1;
  }

  static int reverse(int[] to, int[] from) {
    for (int i = 0; i < INTS.loopBound(from.length); i += INTS.length())
      IntVector.fromArray(INTS, from, i).rearrange(REVERSED).intoArray(to, to.length - i - INTS.length());
    return 0;
  }

  static int gather(int[] from, int[] indices) {
    IntVector sums = IntVector.zero(INTS);
    for (int i = 0; i < INTS.loopBound(indices.length); i += INTS.length())
      sums = sums.add(IntVector.fromArray(INTS, from, 0, indices, i));
    return sums.reduceLanes(VectorOperators.ADD);
  }

  static int divide(int[] to, int[] from, int divisor) {
    for (int i = 0; i < INTS.loopBound(from.length); i += INTS.length())
      IntVector.fromArray(INTS, from, i).div(divisor).intoArray(to, i);
    return 0;
  }

  static int hash(int[] values) {
    IntVector state = IntVector.broadcast(INTS, 17);
    for (int i = 0; i < INTS.loopBound(values.length); i += INTS.length())
      state = mix(mix(state, IntVector.fromArray(INTS, values, i)), state);
    return state.reduceLanes(VectorOperators.XOR);
  }

  static IntVector mix(IntVector state, IntVector input) {
    IntVector mixed = input.mul(0xcc9e2d51).lanewise(VectorOperators.ROL, 15).mul(0x1b873593);
    mixed = state.lanewise(VectorOperators.XOR, mixed).lanewise(VectorOperators.ROL, 13).mul(5).add(0xe6546b64);
    return mixed.lanewise(VectorOperators.XOR, mixed.lanewise(VectorOperators.LSHR, 16));
  }

  static int exponentials(float[] to, float[] from) {
    for (int i = 0; i < FLOATS.loopBound(from.length); i += FLOATS.length())
      FloatVector.fromArray(FLOATS, from, i).lanewise(VectorOperators.EXP).intoArray(to, i);
    return 0;
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    for (int i = 0; i < LENGTH; i++) {
      b[i] = b2[i] = (byte) (x[i] = random.nextInt(100));
      d[i] = f[i] = f2[i] = random.nextFloat();
      places[i] = random.nextInt(LENGTH);
    }
    b[900] = -1;
    Map<String, IntToLongFunction> cases = new LinkedHashMap<>();
    cases.put("cosine", i -> (long) cosine(f, f2));
    cases.put("dot-of-bytes", i -> dotOfBytes(b, b2));
    cases.put("dot-in-parts", i -> dotInParts(b, b2));
    cases.put("add-with-masks", i -> addWithMasks(d2, d, i));
    cases.put("find-byte", i -> find(b, (byte) -1));
    cases.put("reverse", i -> reverse(x2, x));
    cases.put("gather", i -> gather(x, places));
    cases.put("divide", i -> divide(x2, x, i + 1));
    cases.put("hash", i -> hash(x));
    cases.put("exponentials", i -> exponentials(f2, f));
    cases.forEach((name, timed) -> {
      if (args.length != 0 && !Arrays.asList(args).contains(name)) return;
      int calls = 200;
      long best = Long.MAX_VALUE;
      for (long end = System.nanoTime() + NANOS_EACH; System.nanoTime() < end;) {
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) sink += timed.applyAsLong(i);
        best = Math.min(best, System.nanoTime() - start);
      }
      System.out.printf("%-20s %9.1f%n", name, (double) best / calls);
    });
  }
}
