// A class that is refused again and again does not use up the space for metadata.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Array;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Refusals implements Opcodes {
  static final String OBJECT = "java/lang/Object";

  /** A class file of 60 KB. */
  static ClassBuilder large(String name, String superclass) {
    return new ClassBuilder(name, superclass, "java/util/function/IntSupplier")
        .field(ACC_PUBLIC, "f".repeat(60_000), "I")
        .constant(ACC_PUBLIC, "getAsInt", 7);
  }

  static long metadataBytes() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace")) return pool.getUsage().getUsed();
    }
    throw new AssertionError();
  }

  static void keepsFailing(Class<? extends Throwable> error, Check.Action definition) {
    long before = metadataBytes();
    for (int i = 0; i < Check.scaled(1000); i++) Check.fails(error, definition);
    Check.that(metadataBytes() - before < 16 << 20);
  }

  public static void main(String[] args) throws Exception {
    Lookup lookup = MethodHandles.lookup();
    byte[] orphan = large("Orphan", "Parent").bytes();
    keepsFailing(NoClassDefFoundError.class, () -> lookup.defineClass(orphan));
    keepsFailing(NoClassDefFoundError.class,
        () -> lookup.defineHiddenClass(orphan, false, Lookup.ClassOption.STRONG));

    byte[] twin = large("Twin", OBJECT).bytes();
    lookup.defineClass(twin);
    keepsFailing(LinkageError.class, () -> lookup.defineClass(twin));

    // A class that is accepted after all that is like any other.
    new ClassBuilder("Parent", OBJECT).define();
    Class<?> adopted = lookup.defineClass(orphan);
    System.gc();
    Check.equal(7, ((IntSupplier) adopted.getConstructor().newInstance()).getAsInt());
    Check.same(adopted, Array.newInstance(adopted, 0).getClass().getComponentType());
  }
}
