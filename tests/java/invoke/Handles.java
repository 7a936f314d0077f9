// Method handles and variable handles, often enough that their adapters are compiled.
// options: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.List;

public class Handles {
  static class Base { String name() { return "Base"; } }

  static class Target extends Base {
    static double shared;
    volatile long counter;
    byte small;
    Object reference;

    Target(long counter) { this.counter = counter; }
    String name() { return "Target"; }
    private long next(int step) { return counter += step; }
    static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
  }

  static double mix(int a, long b, float c, double d, String e) { return a + b + c + d + e.length(); }
  static int divide(int a, int b) { return a / b; }

  static void direct(MethodHandles.Lookup lookup) throws Throwable {
    MethodHandle create = lookup.findConstructor(Target.class, methodType(void.class, long.class));
    MethodHandle virtual = lookup.findVirtual(Base.class, "name", methodType(String.class));
    MethodHandle special = lookup.findSpecial(Base.class, "name", methodType(String.class), Target.class);
    MethodHandle next = lookup.findVirtual(Target.class, "next", methodType(long.class, int.class));
    MethodHandle size = lookup.findVirtual(List.class, "size", methodType(int.class));
    MethodHandle getter = lookup.findGetter(Target.class, "counter", long.class);
    MethodHandle setter = lookup.findStaticSetter(Target.class, "shared", double.class);
    Check.hot(() -> {
      Target target = (Target) create.invokeExact(1L << 40);
      Check.equal("Target", (String) virtual.invokeExact((Base) target));
      Check.equal("Base", (String) special.invokeExact(target));
      Check.equal((long) next.invokeExact(target, 2), (long) getter.invokeExact(target));
      Check.equal(2, (int) size.invokeExact((List<?>) List.of(1, 2)));
      setter.invoke(3);
      Check.equal(3.0, Target.shared);
      Check.fails(NullPointerException.class, () -> virtual.invoke(null));
      Check.fails(WrongMethodTypeException.class, () -> getter.invokeExact(target));
    });
    Check.equal("invokeVirtual Handles$Base.name:()String", lookup.revealDirect(virtual).toString());
    Check.fails(NoSuchMethodException.class, () -> lookup.findVirtual(Base.class, "absent", methodType(void.class)));
    Check.fails(IllegalAccessException.class, () -> lookup.findStatic(Base.class, "name", methodType(String.class)));
    Check.fails(IllegalAccessException.class, () -> lookup.findGetter(String.class, "hash", int.class));
  }

  static void adapted(MethodHandles.Lookup lookup) throws Throwable {
    MethodHandle mix = lookup.findStatic(Handles.class, "mix",
        methodType(double.class, int.class, long.class, float.class, double.class, String.class));
    MethodHandle divide = lookup.findStatic(Handles.class, "divide", methodType(int.class, int.class, int.class));
    MethodHandle bound = MethodHandles.insertArguments(mix, 1, 2L, 3f);
    MethodHandle swapped = MethodHandles.permuteArguments(divide, divide.type(), 1, 0);
    MethodHandle safe = MethodHandles.catchException(divide, ArithmeticException.class,
        MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, Throwable.class));
    MutableCallSite site = new MutableCallSite(divide);
    MethodHandle dynamic = site.dynamicInvoker();
    Check.hot(() -> {
      Check.equal(13.5, (double) bound.invokeExact(1, 4.5, "abc"));
      Check.equal(10.0, (double) mix.invokeWithArguments((byte) 1, 2, 3L, 4f, ""));
      Check.equal(-1, (int) safe.invokeExact(1, 0));
      site.setTarget(swapped);
      Check.equal(4, (int) dynamic.invokeExact(2, 8));
      site.setTarget(divide);
      Check.equal(0, (int) dynamic.invokeExact(2, 8));
    });
  }

  static void variables(MethodHandles.Lookup lookup) throws Throwable {
    VarHandle counter = lookup.findVarHandle(Target.class, "counter", long.class);
    VarHandle small = lookup.findVarHandle(Target.class, "small", byte.class);
    VarHandle reference = lookup.findVarHandle(Target.class, "reference", Object.class);
    VarHandle shared = lookup.findStaticVarHandle(Target.class, "shared", double.class);
    VarHandle element = MethodHandles.arrayElementVarHandle(String[].class);
    VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    Check.hot(() -> {
      Target target = new Target(5);
      Check.that(counter.compareAndSet(target, 5L, 6L) && !counter.compareAndSet(target, 5L, 7L));
      Check.equal(6, (long) counter.getAndAdd(target, 1));
      Check.equal(0, (byte) small.getAndBitwiseOr(target, (byte) -128));
      Check.same(null, reference.compareAndExchange(target, null, target));
      shared.setRelease(-0.0);
      Check.equal(List.of(7L, (byte) -128, target, -0.0), List.of(target.counter, target.small, target.reference, shared.getAcquire()));
      String[] strings = {"a"};
      Check.equal("a", (String) element.getAndSet(strings, 0, "b"));
      Check.fails(ArrayIndexOutOfBoundsException.class, () -> element.get(strings, 1));
      Check.equal(0x02030405, (int) view.get(new byte[] {1, 2, 3, 4, 5}, 1));
    });
  }

  public static void main(String[] args) throws Throwable {
    direct(Target.lookup());
    adapted(MethodHandles.lookup());
    variables(MethodHandles.lookup());
  }
}
