// Threads call through shared sites while others load the same classes, add overrides, drop loaders,
// collect and take stack traces. So loading, cache transitions, compilation, deoptimization, unloading
// and collection all race. An argument gives the number of rounds.
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Turmoil implements Opcodes {
  /** A base class whose method calls `offset`, and a subclass that overrides that. */
  static final class Family extends ClassLoader {
    static { registerAsParallelCapable(); }

    final int number;

    Family(int number) { this.number = number; }

    // Two threads may both define a class, and then one of them loses.
    @Override
    protected Object getClassLoadingLock(String name) { return new Object(); }

    @Override
    protected Class<?> findClass(String name) {
      byte[] bytes = name.equals("Base") ? base() : new ClassBuilder(name, "Base").constant(ACC_PUBLIC, "offset", -number).bytes();
      try {
        return defineClass(name, bytes, 0, bytes.length);
      } catch (LinkageError duplicate) {
        return findLoadedClass(name);
      }
    }

    private byte[] base() {
      return new ClassBuilder("Base", "java/lang/Object", "java/util/function/IntUnaryOperator")
          .constant(ACC_PUBLIC, "offset", number)
          .method(ACC_PUBLIC | ACC_SYNCHRONIZED, "applyAsInt", "(I)I", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, "Base", "offset", "()I", false);
            code.visitVarInsn(ILOAD, 1);
            code.visitInsn(IADD);
            code.visitInsn(IRETURN);
          }).bytes();
    }

    IntUnaryOperator make(boolean overrides) throws ReflectiveOperationException {
      return (IntUnaryOperator) Class.forName(overrides ? "Heir" : "Base", true, this).getConstructor().newInstance();
    }
  }

  record Box(int value) {}

  static final AtomicReferenceArray<Family> FAMILIES = new AtomicReferenceArray<>(3);
  static final AtomicInteger NUMBERS = new AtomicInteger();

  static void call(IntUnaryOperator operator, int offset, int times) {
    for (int i = 0; i < times; i++) {
      Box box = new Box(i);
      Check.equal(box.value + offset, operator.applyAsInt(i));
    }
  }

  static void act(Random random) throws ReflectiveOperationException {
    int place = random.nextInt(FAMILIES.length()), choice = random.nextInt(40);
    if (choice < 4) FAMILIES.set(place, new Family(NUMBERS.incrementAndGet()));
    if (choice == 4) System.gc();
    if (choice == 5) Check.that(Thread.getAllStackTraces().containsKey(Thread.currentThread()));
    Family family = FAMILIES.get(place);
    boolean overrides = random.nextInt(6) == 0;
    call(family.make(overrides), overrides ? -family.number : family.number, Check.scaled(1 << random.nextInt(13)));
  }

  public static void main(String[] args) throws InterruptedException {
    int rounds = args.length > 0 ? Integer.parseInt(args[0]) : Check.scaled(150);
    for (int i = 0; i < FAMILIES.length(); i++) FAMILIES.set(i, new Family(NUMBERS.incrementAndGet()));
    AtomicInteger seeds = new AtomicInteger();
    Check.inThreads(4, () -> {
      Random random = new Random(seeds.incrementAndGet());
      for (int round = 0; round < rounds; round++) act(random);
    });
  }
}
