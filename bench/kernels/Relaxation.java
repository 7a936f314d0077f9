/** Loops over a grid of doubles. */
public class Relaxation {
  static final int SIZE = 200;

  static void step(double[][] from, double[][] to) {
    for (int row = 1; row < SIZE - 1; row++) {
      double[] above = from[row - 1], level = from[row], below = from[row + 1], result = to[row];
      for (int i = 1; i < SIZE - 1; i++) result[i] = (above[i] + below[i] + level[i - 1] + level[i + 1]) / 4;
    }
  }

  public static void main(String[] args) {
    Kernel.time(() -> {
      double[][] even = new double[SIZE][SIZE], odd = new double[SIZE][SIZE];
      for (int i = 0; i < SIZE; i++) even[0][i] = odd[0][i] = i;
      for (int i = 0; i < 50; i++) {
        step(even, odd);
        step(odd, even);
      }
      return Double.doubleToLongBits(even[9][9]);
    });
  }
}
