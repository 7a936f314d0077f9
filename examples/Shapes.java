/** Adds up areas through one call site, which meets one class, then two, then five. */
public class Shapes {
  interface Shape {
    double area();
  }

  record Square(double side) implements Shape {
    public double area() { return side * side; }
  }

  record Circle(double radius) implements Shape {
    public double area() { return Math.PI * radius * radius; }
  }

  record Rectangle(double width, double height) implements Shape {
    public double area() { return width * height; }
  }

  record Triangle(double base, double height) implements Shape {
    public double area() { return base * height / 2; }
  }

  record Ellipse(double major, double minor) implements Shape {
    public double area() { return Math.PI * major * minor; }
  }

  static double total(Shape[] shapes) {
    double sum = 0;
    for (Shape shape : shapes) {
      sum += shape.area();
    }
    return sum;
  }

  static Shape[] mix(int classes) {
    Shape[] shapes = new Shape[1000];
    for (int i = 0; i < shapes.length; i++) {
      shapes[i] = switch (i % classes) {
        case 0 -> new Square(i);
        case 1 -> new Circle(i);
        case 2 -> new Rectangle(i, 2);
        case 3 -> new Triangle(i, 3);
        default -> new Ellipse(i, 4);
      };
    }
    return shapes;
  }

  public static void main(String[] args) {
    for (int classes : new int[] {1, 2, 5}) {
      Shape[] shapes = mix(classes);
      long start = System.nanoTime();
      double sum = 0;
      for (int round = 0; round < 10_000; round++) {
        sum += total(shapes);
      }
      long millis = (System.nanoTime() - start) / 1_000_000;
      System.out.println("receiver classes: " + classes + "   total area: " + (long) sum);
      System.err.println("  took " + millis + " ms");
    }
  }
}
