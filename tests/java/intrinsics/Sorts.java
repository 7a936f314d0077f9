// Sorting primitives, in whole and in part, gives the order of their boxes.
import java.util.Arrays;
import java.util.Random;

public class Sorts {
  static final Random RANDOM = new Random(10);
  static final double[] EDGES = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, -1e300};

  static double value(int shape, int i) {
    return switch (shape) {
      case 0 -> i;
      case 1 -> -i / 3;
      case 2 -> i % 37;
      case 4 -> i % 1100 - 500;
      case 3 -> EDGES[RANDOM.nextInt(EDGES.length)];
      default -> RANDOM.nextGaussian() * 1e9;
    };
  }

  static void sort(int length, int shape) {
    int start = RANDOM.nextInt(length / 8 + 1);
    int end = length - RANDOM.nextInt(length / 8 + 1);
    Double[] boxes = new Double[length];
    int[] ints = new int[length];
    long[] longs = new long[length];
    float[] floats = new float[length];
    double[] doubles = new double[length];
    for (int i = 0; i < length; i++) {
      double value = boxes[i] = doubles[i] = value(shape, i);
      floats[i] = (float) value;
      ints[i] = (int) finite(value);
      longs[i] = (long) finite(value);
    }
    Arrays.sort(boxes, start, end);
    Arrays.sort(ints, start, end);
    Arrays.sort(longs, start, end);
    Arrays.sort(floats, start, end);
    Arrays.sort(doubles, start, end);
    for (int i = 0; i < length; i++) {
      double value = boxes[i];
      Check.that(Double.compare(value, doubles[i]) == 0 && Float.compare((float) value, floats[i]) == 0);
      Check.that((int) finite(value) == ints[i] && (long) finite(value) == longs[i]);
    }
  }

  static double finite(double value) { return value != value ? Double.MAX_VALUE : value; }

  public static void main(String[] args) {
    for (int round = 0; round < Check.scaled(600); round++)
      sort(round % 50 == 49 ? 3000 : round / 5 * 2 + round % 2, round % 7);
    int[] many = RANDOM.ints(Check.scaled(40_000)).toArray();
    long sum = Arrays.stream(many).asLongStream().sum();
    Arrays.parallelSort(many);
    for (int i = 1; i < many.length; i++) Check.that(many[i - 1] <= many[i]);
    Check.equal(sum, Arrays.stream(many).asLongStream().sum());
  }
}
