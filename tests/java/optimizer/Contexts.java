// Deep code specializes shared code for each of its callers, and recovers when a caller changes.
// options: -XX:+IgnoreUnrecognizedVMOptions -XX:+StressStudies
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class Contexts {
  interface Shape { int sides(); }
  record Circle() implements Shape { public int sides() { return 0; } }
  record Line() implements Shape { public int sides() { return 1; } }
  record Lens() implements Shape { public int sides() { return 2; } }
  record Triangle() implements Shape { public int sides() { return 3; } }
  record Square() implements Shape { public int sides() { return 4; } }
  record Pentagon() implements Shape { public int sides() { return 5; } }

  static int shared(Object shape, int factor) {
    int sides = ((Shape) shape).sides();
    if (factor > 1) return sides * factor;
    return sides;
  }

  // graph: ofSquare
  // holds: Square::sides: inlined
  // holds: guard context-guess exactly Contexts.Square
  // lacks: virtual-call|multiply|instanceof
  static int ofSquare(Object shape, int factor) { return shared(shape, factor); }

  // graph: changing
  // deoptimizes: context-guess context-guess.*
  // holds: multiply
  static int changing(Object shape, int factor) { return shared(shape, factor); }

  // graph: ofAll
  // holds: Circle::sides: inlined
  // holds: Pentagon::sides: inlined
  // lacks: virtual-call
  static int ofAll(Shape[] shapes) {
    int sum = 0;
    for (Shape shape : shapes) sum += shape.sides();
    return sum;
  }

  static int twice(int x) { return 2 * x; }

  static int negated(int x) { return -x; }

  // graph: throughHandle
  // holds: Contexts::twice: inlined
  static int throughHandle(MethodHandle handle, int x) throws Throwable { return (int) handle.invokeExact(x); }

  public static void main(String[] args) throws Exception {
    Shape[] all = {new Circle(), new Line(), new Lens(), new Triangle(), new Square(), new Pentagon()};
    int sum = 0;
    for (int i = 0; i < 600; i++) sum += shared(all[i % 6], i % 5 == 0 ? 1 : 2);
    Check.equal(2700, sum);

    Hot hot = new Hot(Contexts.class);
    hot.gives(4, "ofSquare", all[4], 1);
    hot.gives(3, "changing", all[3], 1);
    hot.gives(9, "changing", all[3], 3);
    hot.givesOnce(ClassCastException.class, "changing", "text", 1);
    hot.gives(15, "changing", all[5], 3);
    hot.givesOnce(NullPointerException.class, "changing", null, 1);

    hot.gives(15, "ofAll", (Object) all);

    MethodType unary = MethodType.methodType(int.class, int.class);
    MethodHandle twice = MethodHandles.lookup().findStatic(Contexts.class, "twice", unary);
    hot.gives(8, "throughHandle", twice, 4);
    hot.gives(8, "throughHandle", twice, 4);
    hot.givesOnce(-4, "throughHandle", MethodHandles.lookup().findStatic(Contexts.class, "negated", unary), 4);
  }
}
