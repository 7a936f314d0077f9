// A loop that reads shared native memory notices when another thread frees it.
// options: --add-modules=jdk.incubator.foreign
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

public class ClosedScope {
  static volatile Thread reader;

  // The state is read once, before the loop.
  // graph: read
  // holds: checkValidState: inlined
  static int read(ByteBuffer buffer, long count) {
    int sum = 0;
    for (long i = 0; i < count; i++) sum += buffer.getInt(0);
    return sum;
  }

  public static void main(String[] args) throws Exception {
    // By reflection, so that the test compiles without the module.
    Class<?> scopes = Class.forName("jdk.incubator.foreign.ResourceScope"), segments = Class.forName("jdk.incubator.foreign.MemorySegment");
    AutoCloseable scope = (AutoCloseable) scopes.getMethod("newSharedScope").invoke(null);
    // So large that freeing it unmaps it.
    Object segment = segments.getMethod("allocateNative", long.class, scopes).invoke(null, 40L << 20, scope);
    ByteBuffer buffer = (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment);
    AtomicInteger roles = new AtomicInteger();
    Check.inThreads(2, () -> {
      if (roles.getAndIncrement() == 0) {
        for (int i = 0; i < 5000; i++) read(buffer, 10);
        reader = Thread.currentThread();
        Check.fails(IllegalStateException.class, () -> read(buffer, Long.MAX_VALUE));
      } else {
        Check.eventually(() -> reader != null && Check.isIn(reader, "read"));
        close(scope);
      }
    });
  }

  static void close(AutoCloseable scope) throws Exception {
    try {
      scope.close();
    } catch (IllegalStateException inUse) {
      // HotSpot refuses while an access is under way.
      close(scope);
    }
  }
}
