/** Small objects that never escape. */
public class Vectors {
  record Vector(double x, double y) {
    Vector plus(Vector other) { return new Vector(x + other.x, y + other.y); }
    Vector times(double factor) { return new Vector(x * factor, y * factor); }
    double length() { return Math.sqrt(x * x + y * y); }
  }

  static double fall(Vector place, Vector speed) {
    double distance = place.length();
    return place.plus(speed.plus(place.times(-1 / (distance * distance * distance))).times(0.01)).length();
  }

  public static void main(String[] args) {
    Kernel.time(() -> {
      double sum = 0;
      for (int i = 1; i < 500_000; i++) sum += fall(new Vector(i, 2), new Vector(0.5, i & 7));
      return (long) sum;
    });
  }
}
