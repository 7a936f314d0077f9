// Loaders come and go while one call site meets all their classes. Together they exceed the
// metadata limit. A loader that only a finalizable object reaches must stay whole.
// options: -XX:MaxMetaspaceSize=2m
import java.io.InputStream;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;

public class ManyLoaders extends ClassLoader {
  public static class Guest implements IntSupplier {
    static int calls;

    @Override
    public int getAsInt() {
      return ++calls;
    }
  }

  static class Reviver {
    static final SynchronousQueue<IntSupplier> REVIVED = new SynchronousQueue<>();
    IntSupplier guest;

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() throws InterruptedException {
      REVIVED.put(guest);
    }
  }

  static byte[] paddedGuest() throws Exception {
    try (InputStream file = getSystemResourceAsStream("ManyLoaders$Guest.class")) {
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(file.readAllBytes()).accept(writer, 0);
      writer.newUTF8("x".repeat(60_000));
      return writer.toByteArray();
    }
  }

  static IntSupplier load(byte[] bytes) throws Exception {
    Class<?> type = new ManyLoaders().defineClass(null, bytes, 0, bytes.length);
    return (IntSupplier) type.getConstructor().newInstance();
  }

  // A stale cache entry would run the code of a dead class that had the same address.
  static void expectCalls(IntSupplier guest, int from, int to) {
    for (int i = from; i <= to; i++) Check.equal(i, guest.getAsInt());
  }

  static void abandon(byte[] bytes) throws Exception {
    IntSupplier guest = load(bytes);
    expectCalls(guest, 1, 500);
    new Reviver().guest = guest;
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes = paddedGuest();
    for (int round = 0; round < 3; round++) {
      expectCalls(load(bytes), 1, 500);
      System.gc();
    }
    for (int round = Check.scaled(1000); round > 0; round--) expectCalls(load(bytes), 1, 500);

    abandon(bytes);
    IntSupplier revived = null;
    while (revived == null) {
      System.gc();
      revived = Reviver.REVIVED.poll(10, TimeUnit.MILLISECONDS);
    }
    expectCalls(load(bytes), 1, 500);
    expectCalls(revived, 501, 1000);
    Check.that(revived.getClass().getClassLoader() instanceof ManyLoaders);
  }
}
