// An object is finalized only if Object's constructor has run on it, or it is a clone (JLS 12.6.1).
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// expect-log: Finalization::makeWhole
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Unsafe;

@SuppressWarnings({"deprecation", "removal"})
public class Finalization {
  static final AtomicInteger whole = new AtomicInteger(), blank = new AtomicInteger();

  // It has no finalizer, so its constructor's code is shared with objects that have none.
  static class Base {
    boolean isBorn;

    Base(int unused) { isBorn = true; }
  }

  static class Resource extends Base implements Cloneable {
    Resource(int divisor) { super(1 / divisor); }

    Object copy() throws CloneNotSupportedException { return clone(); }

    @Override
    protected void finalize() { (isBorn ? whole : blank).incrementAndGet(); }
  }

  static void makeWhole() { new Resource(1); }

  public static void main(String[] args) throws Throwable {
    MethodHandle constructor =
        MethodHandles.lookup().findConstructor(Resource.class, MethodType.methodType(void.class, int.class));
    Check.hot(() -> new Base(0));
    AtomicInteger made = new AtomicInteger();
    Check.hot(() -> {
      Check.fails(ArithmeticException.class, () -> new Resource(0));
      Unsafe.getUnsafe().allocateInstance(Resource.class);
      makeWhole();
      ((Resource) constructor.invokeExact(1)).copy();
      made.addAndGet(3);
    });
    while (whole.get() < made.get()) {
      System.gc();
      System.runFinalization();
    }
    Check.equal(made.get(), whole.get());
    Check.equal(0, blank.get());
  }
}
