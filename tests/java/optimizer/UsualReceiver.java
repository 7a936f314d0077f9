// A site that has met many classes still inlines its usual one, even if that came last.
public class UsualReceiver {
  interface Shape { int sides(); }
  record Circle() implements Shape { public int sides() { return 0; } }
  record Line() implements Shape { public int sides() { return 1; } }
  record Lens() implements Shape { public int sides() { return 2; } }
  record Triangle() implements Shape { public int sides() { return 3; } }
  record Square() implements Shape { public int sides() { return 4; } }
  record Pentagon() implements Shape { public int sides() { return 5; } }

  // graph: skewed
  // holds: Pentagon::sides: inlined
  // holds 1: virtual-call
  // lacks: (Circle|Line|Lens|Triangle|Square)::sides
  static int skewed(Shape[] shapes) {
    int sum = 0;
    for (Shape shape : shapes) sum += shape.sides();
    return sum;
  }

  public static void main(String[] args) {
    Shape[] rare = {new Circle(), new Line(), new Lens(), new Triangle(), new Square()};
    Shape[] shapes = java.util.Arrays.copyOf(rare, 60);
    java.util.Arrays.fill(shapes, rare.length, shapes.length, new Pentagon());
    Hot hot = new Hot(UsualReceiver.class);
    hot.gives(10 + 55 * 5, "skewed", (Object) shapes);
    hot.givesOnce(10, "skewed", (Object) rare);
    hot.givesOnce(NullPointerException.class, "skewed", (Object) new Shape[1]);
  }
}
