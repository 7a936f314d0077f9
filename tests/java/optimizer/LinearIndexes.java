// Long counters, and checks of indexes that are scaled, move out of a loop and still fail where they should.
import java.util.Objects;

public class LinearIndexes {
  // graph: longCounter
  // lacks: in-loop.* guard range-check
  static long longCounter(int[] array, long end) {
    long sum = 0;
    for (long i = 0; i < end; i++) sum += array[(int) i] * i;
    return sum;
  }

  // graph: beyondInt
  // deoptimizes: long-counter
  static long beyondInt(long start) {
    long sum = 0;
    for (long i = start; i < start + 20; i += 3) sum += i - start + (i >> 31);
    return sum;
  }

  // The last index is the last element, though the limit lies beyond it.
  // graph: strided
  // lacks: in-loop.* guard range-check
  static int strided(int[] array, int end) {
    int sum = 0;
    for (int i = 0; i < end; i += 3) sum += array[2 * i + 1] + array[array.length - 1 - i];
    return sum;
  }

  // graph: column
  // lacks: in-loop.* guard range-check
  static int column(int[] matrix, int rows, int width) {
    int sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[row * width + 1];
    return sum;
  }

  // graph: bytes
  // lacks: in-loop.* guard cold-branch
  static long bytes(long base, long size, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum += Objects.checkIndex(base + i * 8L, size);
    return sum;
  }

  // The product wraps around before it is widened.
  static long wrapping(int factor, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum += Objects.checkIndex((long) (i * factor), 1L << 40);
    return sum;
  }

  static int failingWhenWarm(int[] matrix, int rows, int width) {
    int sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[row * width];
    return sum;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(LinearIndexes.class);
    int[] ones = new int[56];
    java.util.Arrays.fill(ones, 1);
    hot.gives(56L * 55 / 2, "longCounter", ones, 56L);
    hot.gives(63L, "beyondInt", 5L);
    hot.gives(68L, "beyondInt", Integer.MAX_VALUE - 4L);
    hot.gives(20, "strided", ones, 30);
    hot.gives(14, "column", ones, 14, 4);
    hot.gives(20 * 100 + 8 * 190L, "bytes", 100L, 253L, 20);
    hot.gives(190L << 20, "wrapping", 1 << 20, 20);
    hot.givesOnce(IndexOutOfBoundsException.class, "wrapping", 1 << 24, 200);
    hot.gives(14, "failingWhenWarm", ones, 14, 4);
    hot.givesOnce(ArrayIndexOutOfBoundsException.class, "failingWhenWarm", ones, 14, -1);
    hot.givesOnce(4, "failingWhenWarm", ones, 4, 0);
    hot.givesOnce(ArrayIndexOutOfBoundsException.class, "failingWhenWarm", ones, 5, 1 << 30);
  }
}
