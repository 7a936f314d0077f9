// The Vector API's objects stay in registers, and come back whole where they escape or the code deoptimizes.
// options: --add-modules=jdk.incubator.vector
// skip: far (on x86-64 it has no vectors)
import java.util.Arrays;
import jdk.incubator.vector.*;

public class VectorBoxes {
  static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  static final int LENGTH = 64;
  static Object kept;

  // graph: dot
  // holds: in-loop.* vector add-product
  // lacks: = new|= [a-z-]*call|in-loop.* guard
  static float dot(float[] left, float[] right) {
    FloatVector sums = FloatVector.zero(FLOATS);
    for (int i = 0; i < left.length; i += FLOATS.length())
      sums = FloatVector.fromArray(FLOATS, left, i).fma(FloatVector.fromArray(FLOATS, right, i), sums);
    return sums.reduceLanes(VectorOperators.ADD);
  }

  // graph: widenedDot
  // holds: in-loop.* vector convert
  // lacks: = new|= [a-z-]*call
  static int widenedDot(byte[] bytes) {
    IntVector sums = IntVector.zero(IntVector.SPECIES_128);
    for (int i = 0; i < bytes.length - 4; i += 4) {
      Vector<Short> wide = ByteVector.fromArray(ByteVector.SPECIES_64, bytes, i).castShape(ShortVector.SPECIES_128, 0);
      sums = sums.add(wide.mul(wide).castShape(IntVector.SPECIES_128, 0));
    }
    return sums.reduceLanes(VectorOperators.ADD);
  }

  // graph: sumOnto
  // holds 1: new-array
  // lacks: in-loop.* new
  static IntVector sumOnto(IntVector sums, int[] values) {
    for (int i = 0; i < values.length; i += INTS.length()) {
      if ((i & INTS.length()) == 0) sums = sums.add(IntVector.fromArray(INTS, values, i));
    }
    return sums;
  }

  // graph: leavesLate
  // deoptimizes: cold-branch
  static String leavesLate(int[] values, boolean leaves) {
    IntVector doubled = IntVector.fromArray(INTS, values, 0).mul(2);
    VectorMask<Integer> odd = doubled.and(2).eq(2);
    VectorShuffle<Integer> order = INTS.iotaShuffle(1, 1, true);
    if (!leaves) return "";
    return doubled.lane(1) + " " + odd.trueCount() * 2 / INTS.length() + odd.laneIsSet(1) + " " + order.laneSource(0);
  }

  // More vectors than registers, which change places in each iteration and live across calls and collections.
  static int crowded(int[] values) {
    IntVector a = IntVector.fromArray(INTS, values, 0), b = a.add(1), c = a.add(2), d = a.add(3), e = a.add(4), f = a.add(5),
        g = a.add(6), h = a.add(7), i = a.add(8), j = a.add(9), k = a.add(10), l = a.add(11), m = a.add(12), n = a.add(13),
        o = a.add(14), p = a.add(15);
    for (int round = 0; round < values.length; round++) {
      kept = round % 8 == 0 ? Thread.currentThread().getName().toCharArray() : new long[round];
      IntVector first = a.add(p);
      a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i; i = j; j = k; k = l; l = m; m = n; n = o; o = p; p = first;
      IntVector swapped = c;
      c = k;
      k = swapped;
    }
    return a.add(c).add(k).add(p).lane(INTS.length() - 1);
  }

  static int crowdedLane(int first) {
    int[] lanes = new int[16];
    Arrays.setAll(lanes, i -> first + i);
    for (int round = 0; round < LENGTH; round++) {
      int sum = lanes[0] + lanes[15];
      System.arraycopy(lanes, 1, lanes, 0, 15);
      lanes[15] = sum;
      int swapped = lanes[2];
      lanes[2] = lanes[10];
      lanes[10] = swapped;
    }
    return lanes[0] + lanes[2] + lanes[10] + lanes[15];
  }

  static int changesSpecies(int rounds) {
    IntVector lanes = IntVector.broadcast(IntVector.SPECIES_128, 1);
    for (int i = 0; i < rounds; i++) lanes = i < 20 ? lanes.add(1) : IntVector.broadcast(IntVector.SPECIES_64, i);
    return lanes.reduceLanes(VectorOperators.ADD);
  }

  static int storesMask(int[] values) {
    VectorMask<Integer> small = IntVector.fromArray(INTS, values, 0).lt(2);
    kept = small;
    return small.trueCount();
  }

  public static void main(String[] args) {
    Hot hot = new Hot(VectorBoxes.class);
    int[] counting = new int[LENGTH];
    Arrays.setAll(counting, i -> i);
    float[] twos = new float[LENGTH];
    Arrays.fill(twos, 2);
    byte[] threes = new byte[LENGTH + 4];
    Arrays.fill(threes, (byte) -3);
    int[] sums = new int[INTS.length()];
    for (int i = 0; i < LENGTH; i++) sums[i % sums.length] += (i & sums.length) == 0 ? i : 0;

    hot.gives(4f * LENGTH, "dot", twos, twos);
    hot.gives(9 * LENGTH, "widenedDot", threes);
    hot.gives(IntVector.fromArray(INTS, sums, 0), "sumOnto", IntVector.zero(INTS), counting);
    hot.gives("", "leavesLate", counting, false);
    hot.givesOnce("2 1true 1", "leavesLate", counting, true);
    hot.gives(crowdedLane(INTS.length() - 1), "crowded", counting);
    hot.gives(4 * 21, "changesSpecies", 20);
    hot.gives(2 * 29, "changesSpecies", 30);
    hot.gives(2, "storesMask", counting);
    Check.equal(3, ((VectorMask<?>) kept).toLong());
    hot.givesOnce(IndexOutOfBoundsException.class, "dot", twos, new float[LENGTH - 1]);
  }
}
