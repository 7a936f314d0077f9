/** Floating-point arithmetic on locals. */
public class Mandelbrot {
  static int escapeTime(double real, double imaginary) {
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < 100 && x * x + y * y <= 4; steps++) {
      double next = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next;
    }
    return steps;
  }

  public static void main(String[] args) {
    Kernel.time(() -> {
      long sum = 0;
      for (int i = 0; i < 200 * 200; i++) sum += escapeTime(i % 200 / 80.0 - 2, i / 200 / 100.0 - 1);
      return sum;
    });
  }
}
