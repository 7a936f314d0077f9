// A full heap clears soft references, throws OutOfMemoryError, and can then be used again.
// options: -Xmx24m
import java.lang.ref.SoftReference;

public class Exhaustion {
  record Link(Link next, Object payload) {}

  static Object sink;

  static long fill(int bytes, boolean references) {
    long held = 0;
    try {
      for (Link chain = null; ; held += bytes) {
        chain = new Link(chain, references ? new Object[bytes / 4] : new byte[bytes]);
        sink = chain;
      }
    } catch (OutOfMemoryError full) {
      sink = null;
      return held;
    }
  }

  public static void main(String[] args) {
    long limit = Runtime.getRuntime().maxMemory();
    for (int bytes : new int[] {4_000, 400_000}) {
      for (boolean references : new boolean[] {false, true}) {
        SoftReference<Object> soft = new SoftReference<>(new Object());
        long held = fill(bytes, references);
        Check.that(held > limit / 2 && held < limit);
        Check.same(null, soft.get());
      }
    }
    Check.fails(OutOfMemoryError.class, "Java heap space", () -> sink = new long[1 << 30]);
    Check.fails(OutOfMemoryError.class, "Requested array size exceeds VM limit",
        () -> sink = new byte[Integer.MAX_VALUE]);
    Check.fails(NegativeArraySizeException.class, "-3", () -> sink = new int[0][-3]);
    sink = new byte[10 << 20];
  }
}
