// Calls are inlined by the class hierarchy, by the profile, and through lambdas and handles.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.function.IntUnaryOperator;

public class Inlining {
  interface Shape { int corners(); }
  static class Polygon { int size = 2; int size() { return size; } }
  static class Triangle extends Polygon implements Shape { public int corners() { return 3; } }
  static class Square extends Polygon implements Shape { public int corners() { return 4; } }

  static final MethodHandle TWICE;
  static final VarHandle SIZE;

  static {
    try {
      MethodHandle add = MethodHandles.lookup().findStatic(Inlining.class, "multiply", MethodType.methodType(int.class, int.class, int.class));
      TWICE = MethodHandles.insertArguments(add, 1, 2);
      SIZE = MethodHandles.lookup().findVarHandle(Polygon.class, "size", int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static int multiply(int a, int b) { return a * b; }

  // graph: byHierarchy
  // holds: Polygon::size.*: inlined
  // lacks: = call|exactly
  static int byHierarchy(Polygon polygon) { return polygon.size(); }

  // graph: oneReceiver
  // holds: guard receiver exactly Inlining.Triangle
  // holds: return +3$
  static int oneReceiver(Shape shape) { return shape.corners(); }

  // graph: twoReceivers
  // holds: Triangle::corners.*: inlined
  // holds: Square::corners.*: inlined
  // lacks: = call
  static int twoReceivers(Shape[] shapes) {
    int corners = 0;
    for (Shape shape : shapes) corners += shape.corners();
    return corners;
  }

  // graph: lambda
  // holds: lambda.lambda.0.*: inlined
  // lacks: = (call|new)
  static int lambda(int x) {
    IntUnaryOperator addX = y -> x + y;
    return addX.applyAsInt(1);
  }

  // graph: methodHandle
  // holds: binary shift-left
  // lacks: = call
  static int methodHandle(int x) throws Throwable { return (int) TWICE.invokeExact(x); }

  // graph: variableHandle
  // holds: = atomic
  // lacks: = call
  static boolean variableHandle(Polygon polygon) { return SIZE.compareAndSet(polygon, 2, 2); }

  // graph: recursive
  // holds: Inlining::recursive.*: inlined
  // holds: Inlining::recursive.*: it is recursive
  static int recursive(int n) { return n == 0 ? 0 : 1 + recursive(n - 1); }

  // graph: reflectiveCast
  // holds: Class::cast.*: it is an intrinsic
  // lacks: = call
  static int reflectiveCast(Object object) { return String.class.cast(object).length(); }

  static int failingCast(Object object) { return String.class.cast(object) == null ? 0 : 1; }

  static int draws;
  static int usual;

  static boolean isUsual(int x) {
    int mixed = (x * 31 + (x >>> 3)) * 17 + (x << 5) - (x >> 2) * 13;
    return ++draws % 20 != 0 && mixed != 1;
  }

  // The first test never jumps, though its target runs nearly always.
  // graph: afterOr
  // holds: Inlining::isUsual.*: inlined
  static int afterOr(int x) {
    if (x < 0 || isUsual(x)) usual++;
    return x;
  }

  record Cell(String name, int row, long version) {}

  record Key(Cell first, Cell second, Cell third, String sheet) {}

  // The method handles of a record's equals leave room for what they call.
  // graph: sameKey
  // lacks: the budget is spent
  static boolean sameKey(Key one, Key other) { return one.equals(other); }

  static Key key() {
    return new Key(new Cell("a", 1, 2), new Cell("b", 3, 4), new Cell("c", 5, 6), "d");
  }

  static int fail(int x) { return 1 / x; }

  static int traced(int x) {
    try {
      return fail(x);
    } catch (ArithmeticException e) {
      Check.equal("fail", e.getStackTrace()[0].getMethodName());
      Check.equal("traced", e.getStackTrace()[1].getMethodName());
      return -1;
    }
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Inlining.class);
    hot.gives(2, "byHierarchy", new Square());
    hot.gives(3, "oneReceiver", new Triangle());
    hot.gives(7, "twoReceivers", (Object) new Shape[] {new Triangle(), new Square()});
    hot.gives(5, "lambda", 4);
    hot.gives(8, "methodHandle", 4);
    hot.gives(true, "variableHandle", new Polygon());
    hot.gives(9, "recursive", 9);
    hot.gives(4, "reflectiveCast", "four");
    hot.gives(1, "failingCast", "text");
    hot.gives(0, "failingCast", (Object) null);
    hot.gives(ClassCastException.class, "failingCast", 1);
    hot.gives(3, "afterOr", 3);
    hot.gives(true, "sameKey", key(), key());
    hot.gives(1, "traced", 1);
    hot.gives(-1, "traced", 0);
  }
}
