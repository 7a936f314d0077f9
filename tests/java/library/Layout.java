// What libraries assume of the places of fields and elements.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.AccessibleObject;
import java.util.concurrent.atomic.LongAdder;
import jdk.internal.misc.Unsafe;

public class Layout {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();

  static class Flag { boolean flag; }
  static class FlagAmongReferences { static int shared; Object before; boolean flag; Object after; }
  static class Counts { int count; long total; }
  static class CountsAmongReferences { Object name; int count; Object[] more; long total; }

  static long offset(Class<?> type, String name) { return UNSAFE.objectFieldOffset(type, name); }

  static long base(Class<?> type) throws ReflectiveOperationException {
    // Its result is an int or a long, by the JDK.
    return ((Number) Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, type)).longValue();
  }

  public static void main(String[] args) throws Exception {
    Check.equal(0, base(byte[].class) % 8);
    for (Object array : new Object[] {new boolean[0], new char[0], new short[0], new int[0], new float[0],
        new long[0], new double[0], new Object[0]}) {
      Check.equal(base(byte[].class), base(array.getClass()));
    }

    Check.equal(offset(Flag.class, "flag"), offset(FlagAmongReferences.class, "flag"));
    Check.equal(offset(Flag.class, "flag"), offset(AccessibleObject.class, "override"));
    Check.equal(offset(Counts.class, "count"), offset(CountsAmongReferences.class, "count"));
    Check.equal(offset(Counts.class, "total"), offset(CountsAmongReferences.class, "total"));

    // The library marks these as @Contended.
    Check.that(offset(Class.forName(LongAdder.class.getSuperclass().getName() + "$Cell"), "value") >= 128);
    Class<?> queue = Class.forName("java.util.concurrent.SubmissionPublisher$BufferedSubscription");
    Check.that(offset(queue, "demand") - offset(queue, "head") >= 128);
    Check.that(Math.abs(offset(queue, "demand") - offset(queue, "waiting")) <= 16);
  }
}
