// Unrolled loops do what the plain ones do, at every length, at the ends of int, and when a copy fails.
import java.util.Random;

public class Unrolling {
  // graph: hash
  // holds 5: in-loop.* load element
  // holds: in-loop.* load element \+24
  static int hash(int[] array, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) hash = hash * 33 ^ array[i];
    return hash;
  }

  // graph: backwards
  // holds 5: in-loop.* store element
  static int backwards(long[] array, int offset) {
    int count = 0;
    for (int i = array.length - 1 - offset; i >= 0; i -= 3) array[i + offset] = ++count;
    return count;
  }

  // graph: swapping
  static long swapping(int start, int last) {
    long a = 1, b = 2;
    for (int i = start; i <= last; i += 2) {
      long sum = a * 3 + i;
      a = b;
      b = sum;
    }
    return a ^ b;
  }

  // graph: falling
  static long falling(int start, int limit) {
    long hash = 0;
    for (int i = start; i > limit; i--) hash = hash * 31 + i;
    return hash;
  }

  record Pair(int index, int value) {}

  // A failing guard in any copy must rebuild that iteration's locals and its removed object.
  // graph: chasing
  // lacks: in-loop.* new
  static int chasing(int[] indices, int[] values) {
    int sum = 0;
    for (int i = 0; i < indices.length; i++) {
      Pair pair = new Pair(i, sum);
      try {
        sum = sum * 7 + values[indices[i]];
      } catch (ArrayIndexOutOfBoundsException outside) {
        return pair.index * 1000 + pair.value % 1000;
      }
    }
    return sum;
  }

  static int expectedHash(int[] array, int start, int end) {
    return start >= end ? 0 : expectedHash(array, start, end - 1) * 33 ^ array[end - 1];
  }

  static long expectedSwapping(long i, int last, long a, long b) {
    return i > last ? a ^ b : expectedSwapping(i + 2, last, b, a * 3 + i);
  }

  static long expectedFalling(int i, int limit, long hash) {
    return i <= limit ? hash : expectedFalling(i - 1, limit, hash * 31 + i);
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Unrolling.class);
    Random random = new Random(5);
    int[] numbers = random.ints(64).toArray();
    hot.gives(expectedHash(numbers, 0, 64), "hash", numbers, 0, 64);
    hot.gives(33, "backwards", new long[100], 1);
    hot.gives(expectedSwapping(0, 99, 1, 2), "swapping", 0, 99);
    hot.gives(expectedFalling(50, 0, 0), "falling", 50, 0);
    for (int length = 0; length < 14; length++) {
      hot.givesOnce(expectedHash(numbers, 3, 3 + length), "hash", numbers, 3, 3 + length);
      long[] written = new long[length + 2];
      hot.givesOnce((length + 2) / 3, "backwards", written, 2);
      for (int i = 0; i < written.length; i++) {
        int distance = written.length - 1 - i;
        Check.equal(i >= 2 && distance % 3 == 0 ? distance / 3 + 1L : 0L, written[i]);
      }
    }
    for (int edge : new int[] {0, Integer.MIN_VALUE, Integer.MAX_VALUE - 20}) {
      hot.gives(expectedSwapping(edge, edge + 18, 1, 2), "swapping", edge, edge + 18);
      hot.gives(expectedFalling(edge + 20, edge, 0), "falling", edge + 20, edge);
      for (int length = 0; length < 14; length++) {
        hot.givesOnce(expectedSwapping(edge, edge + length, 1, 2), "swapping", edge, edge + length);
        hot.givesOnce(expectedFalling(edge + 20, edge + 20 - length, 0), "falling", edge + 20, edge + 20 - length);
      }
    }
    int[] indices = new int[40], ones = {1};
    hot.gives(chasing(indices, ones), "chasing", indices, ones);
    indices[2] = 1;
    hot.givesOnce(2008, "chasing", indices, ones);
  }
}
