// Every kind of direct method handle, with the library asserting what the VM filled in.
// options: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.reflect.InvocationTargetException;

public class MemberHandles {
  static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  static final MethodType TEXT = methodType(String.class);

  interface Named {
    default String name() { return "default"; }
    String kind();
  }

  abstract static class Base implements Named {}

  static class Derived extends Base {
    static double scale = 1.5;
    int count;
    Derived(int count) { this.count = count; }
    @Override public String kind() { return "derived"; }
    @Override public String toString() { return "text"; }
    private static long twice(long x) { return 2 * x; }
  }

  record Point(int x) {}

  @Override public int hashCode() { return ~System.identityHashCode(this); }

  static void methods(Derived derived) throws Throwable {
    MethodHandle twice = LOOKUP.findStatic(Derived.class, "twice", methodType(long.class, long.class));
    Check.equal(1L << 41, (long) twice.invokeExact(1L << 40));
    for (Class<?> type : new Class<?>[] {Named.class, Base.class, Derived.class}) {
      Check.equal("default", LOOKUP.findVirtual(type, "name", TEXT).invoke(derived));
      Check.equal("derived", LOOKUP.findVirtual(type, "kind", TEXT).invoke(derived));
      Check.equal("text", LOOKUP.findVirtual(type, "toString", TEXT).invoke(derived));
    }
    MethodHandle kind = LOOKUP.unreflect(Named.class.getMethod("kind"));
    Check.equal(MethodHandleInfo.REF_invokeInterface, LOOKUP.revealDirect(kind).getReferenceKind());
    Check.equal("derived", kind.invoke(derived));

    MemberHandles self = new MemberHandles();
    MethodHandle inherited =
        LOOKUP.findSpecial(Object.class, "hashCode", methodType(int.class), MemberHandles.class);
    Check.equal(~self.hashCode(), (int) inherited.invokeExact(self));
    MethodHandle copy =
        MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class));
    Check.equal(4, ((int[]) copy.invoke(new int[] {4}))[0]);
  }

  static void fields(Derived derived) throws Throwable {
    LOOKUP.findSetter(Derived.class, "count", int.class).invokeExact(derived, 5);
    Check.equal(1.5, (double) LOOKUP.findStaticGetter(Derived.class, "scale", double.class).invokeExact());
    VarHandle count = LOOKUP.findVarHandle(Derived.class, "count", int.class);
    count.getAndAdd(derived, 2);
    Check.that(count.compareAndSet(derived, 7, 8));
    Check.equal(8, (int) LOOKUP.unreflectGetter(Derived.class.getDeclaredField("count")).invokeExact(derived));
  }

  static void failures() throws Throwable {
    Check.fails(NoSuchMethodException.class, () -> LOOKUP.findVirtual(Derived.class, "absent", TEXT));
    Check.fails(NoSuchFieldException.class, () -> LOOKUP.findGetter(Derived.class, "count", long.class));
    Check.fails(IllegalAccessException.class, () -> LOOKUP.findStatic(Derived.class, "kind", TEXT));
    Check.fails(IllegalAccessException.class, () -> LOOKUP.findGetter(String.class, "hash", int.class));
    var x = Point.class.getDeclaredField("x");
    x.setAccessible(true);
    Check.fails(IllegalAccessException.class, () -> LOOKUP.unreflectSetter(x));
    var invoke = MethodHandle.class.getMethod("invoke", Object[].class);
    Throwable wrapped = Check.fails(InvocationTargetException.class,
        () -> invoke.invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
    Check.same(UnsupportedOperationException.class, wrapped.getCause().getClass());
  }

  public static void main(String[] args) throws Throwable {
    Derived derived =
        (Derived) LOOKUP.findConstructor(Derived.class, methodType(void.class, int.class)).invokeExact(3);
    Check.equal(3, derived.count);
    methods(derived);
    fields(derived);
    failures();

    MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
    MethodHandle invoker = site.dynamicInvoker();
    Check.hot(() -> Check.equal(1, (int) invoker.invokeExact()));
    site.setTarget(MethodHandles.constant(int.class, 2));
    Check.equal(2, (int) invoker.invokeExact());
  }
}
