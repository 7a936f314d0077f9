// Where a receiver comes from a constant's fields, the object that is there is a better guess than
// the site's profile.
public class PresentReceiver {
  interface Shape { int sides(); }
  record Line() implements Shape { public int sides() { return 1; } }
  record Lens() implements Shape { public int sides() { return 2; } }
  record Triangle() implements Shape { public int sides() { return 3; } }

  static class Frame {
    Shape shape;

    Frame(Shape shape) { this.shape = shape; }

    int sides() { return shape.sides(); }
  }

  static final Frame STEADY = new Frame(new Triangle());
  static final Frame CHANGING = new Frame(new Line());

  // graph: steady
  // holds: guard present-receiver
  // holds: Triangle::sides: inlined
  // lacks: (Line|Lens)::sides|virtual-call
  static int steady() { return STEADY.sides(); }

  // graph: changing
  // deoptimizes: present-receiver.*
  // lacks: guard present-receiver
  static int changing() { return CHANGING.sides(); }

  // graph: accepts
  // lacks: leaf-call|isAssignableFrom.*bytecode
  static boolean accepts(Class<?> type, Object value) { return type.isAssignableFrom(value.getClass()); }

  public static void main(String[] args) {
    Frame[] frames = {STEADY, CHANGING, new Frame(new Lens())};
    for (int i = 0; i < 30; i++) frames[i % 3].sides();
    Hot hot = new Hot(PresentReceiver.class);
    hot.gives(3, "steady");
    hot.gives(1, "changing");
    CHANGING.shape = new Lens();
    hot.gives(2, "changing");
    CHANGING.shape = null;
    hot.givesOnce(NullPointerException.class, "changing");

    hot.gives(true, "accepts", Shape.class, new Line());
    hot.givesOnce(false, "accepts", Shape.class, "text");
    hot.givesOnce(false, "accepts", int.class, 1);
    hot.givesOnce(true, "accepts", Object[].class, new String[0]);
    hot.givesOnce(NullPointerException.class, "accepts", Shape.class, null);
  }
}
