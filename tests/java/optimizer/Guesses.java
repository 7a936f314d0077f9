// Each kind of guess fails, for hundreds of calls. The code deoptimizes once, and is then optimized without it.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

public class Guesses {
  interface Valued { int value(); }
  static class One implements Valued { int field = 1; public int value() { return 1; } }
  static class Two implements Valued { public int value() { return 2; } }
  static class Three implements Valued { public int value() { return 3; } }
  static class Base { int value() { return 1; } }
  static class Late extends Base { static Base make() { return new Late(); } int value() { return 2; } }
  static class Unused {}

  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();

  // graph: coldBranch
  // deoptimizes: cold-branch
  // lacks: cold-branch
  static int coldBranch(int x) { return x > 0 ? x * 3 : x - 7; }

  // Null needs no class.
  // graph: unresolved
  // deoptimizes: unresolved
  // holds: Guesses.Unused
  static boolean unresolved(Object object) { return object instanceof Unused; }

  // graph: nullCheck
  // deoptimizes: null-check
  // lacks: guard
  static int nullCheck(One one) { return one.field; }

  // graph: rangeCheck
  // deoptimizes: range-check
  // lacks: range-check
  static int rangeCheck(int[] array, int i) { return array[i]; }

  // graph: typeCheck
  // deoptimizes: type-check
  // lacks: type-check
  static boolean typeCheck(Object object) { return (One) object != object; }

  // graph: sharperCheck
  // deoptimizes: sharper-check null-check
  static int sharperCheck(Object object) { return ((One) object).field; }

  // graph: division
  // deoptimizes: division-by-zero
  // lacks: guard
  static int division(int x) { return 6 / x; }

  // graph: receiver
  // deoptimizes: receiver receiver-again
  // holds: = virtual-call
  static int receiver(Valued valued) { return valued.value(); }

  // graph: arrayClass
  // deoptimizes: array-class
  // lacks: array-class
  static int arrayClass(Object[] array, Object element) {
    array[0] = element;
    return array.length;
  }

  // graph: loopPredicate
  // deoptimizes: loop-predicate
  // holds: in-loop.* load field
  static int loopPredicate(One one, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += one.field;
    return sum;
  }

  // The loop ends before the index leaves the array, but its bounds do not show that.
  // graph: loopBounds
  // deoptimizes: range-check
  // holds: in-loop.* range-check
  static int loopBounds(int[] array, int end) {
    for (int i = 0; i < end; i++) {
      if (array[i] < 0) return i;
    }
    return -1;
  }

  // graph: handler
  // deoptimizes: handler
  // holds: = caught
  static int handler(Object monitor) {
    try {
      return Thread.holdsLock(monitor) ? 1 : 0;
    } catch (NullPointerException e) {
      return -1;
    }
  }

  // graph: negativeLength
  // deoptimizes: handler
  static int negativeLength(int length) {
    try {
      return new int[length].length;
    } catch (NegativeArraySizeException e) {
      return -1;
    }
  }

  // graph: negativeDimension
  // deoptimizes: handler
  static int negativeDimension(int length) {
    try {
      return new int[2][length].length;
    } catch (NegativeArraySizeException e) {
      return -1;
    }
  }

  // graph: override
  // deoptimizes: override
  // holds: guard receiver .*Guesses.(Base|Late)
  static int override(Base base) { return base.value(); }

  // The library has a branch for constant handles, which only optimized code takes.
  // graph: callSite
  // deoptimizes: (cold-branch )?call-site-target
  // holds: return +2$
  static int callSite() throws Throwable { return (int) INVOKER.invokeExact(); }

  public static void main(String[] args) {
    Hot hot = new Hot(Guesses.class);
    int[] numbers = {5, 4, 3, 2, 1, -1};
    hot.gives(3, "coldBranch", 1);
    hot.gives(-7, "coldBranch", 0);
    hot.gives(false, "unresolved", (Object) null);
    hot.gives(false, "unresolved", "");
    hot.gives(1, "nullCheck", new One());
    hot.gives(NullPointerException.class, "nullCheck", (Object) null);
    hot.gives(5, "rangeCheck", numbers, 0);
    hot.gives(ArrayIndexOutOfBoundsException.class, "rangeCheck", numbers, -1);
    hot.gives(false, "typeCheck", new One());
    hot.gives(ClassCastException.class, "typeCheck", "");
    hot.gives(1, "sharperCheck", new One());
    hot.gives(NullPointerException.class, "sharperCheck", (Object) null);
    hot.gives(3, "division", 2);
    hot.gives(ArithmeticException.class, "division", 0);
    hot.gives(1, "receiver", new One());
    hot.gives(2, "receiver", new Two());
    hot.gives(3, "receiver", new Three());
    hot.gives(1, "arrayClass", new Object[1], "");
    hot.gives(1, "arrayClass", new String[1], "");
    hot.gives(5, "loopPredicate", new One(), 5);
    hot.gives(0, "loopPredicate", null, 0);
    hot.gives(5, "loopBounds", numbers, 6);
    hot.gives(5, "loopBounds", numbers, 100);
    hot.gives(0, "handler", "");
    hot.gives(-1, "handler", (Object) null);
    hot.gives(1, "negativeLength", 1);
    hot.gives(-1, "negativeLength", -1);
    hot.gives(2, "negativeDimension", 1);
    hot.gives(-1, "negativeDimension", -1);
    hot.gives(1, "override", new Base());
    hot.gives(2, "override", Late.make());
    hot.gives(1, "callSite");
    SITE.setTarget(MethodHandles.constant(int.class, 2));
    hot.gives(2, "callSite");
  }
}
