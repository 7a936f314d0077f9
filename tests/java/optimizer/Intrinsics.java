// Where routines and vectors are used, and where a loop needs no poll.
import java.util.Arrays;

public class Intrinsics {
  // graph: shift
  // holds: leaf-call copy ints
  static int shift(int[] array) {
    System.arraycopy(array, 0, array, 1, array.length - 1);
    return array[1];
  }

  // graph: sum
  // holds: in-loop.* vector
  // lacks: in-loop.* poll
  static long sum(int[] array) {
    long sum = 0;
    for (int value : array) sum += value;
    return sum;
  }

  // graph: sumInOrder
  // lacks: in-loop.* vector
  static float sumInOrder(int[] array) {
    float sum = 0;
    for (int value : array) sum += value;
    return sum;
  }

  // graph: doubling
  // holds: in-loop.* poll
  static int doubling(int limit) {
    int power = 1;
    while (power < limit) power *= 2;
    return power;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Intrinsics.class);
    int[] threes = new int[50];
    Arrays.fill(threes, 3);
    hot.gives(3, "shift", threes);
    hot.gives(150L, "sum", threes);
    hot.gives(150f, "sumInOrder", threes);
    hot.gives(128, "doubling", 100);
  }
}
