// Compiled code reaches classes, fields and constants that nothing had resolved when it was made.
// expect-log: compiled Unresolved::late
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Unresolved implements Opcodes {
  static final List<String> initialized = new ArrayList<>();

  static int note(String name) {
    initialized.add(name);
    System.gc();
    return 3;
  }

  static class Created { static { note("Created"); } volatile long wide = 1L << 33; byte narrow = -2; }
  static class Read { static double value = note("Read"); }
  static class Written { static short value = (short) note("Written"); }
  static class Called { static { note("Called"); } static long add(long a, String b) { return a + b.length(); } }
  static class Named { static { note("Named"); } }
  static class Broken { static int value = 1 / (note("Broken") - 3); }

  // Every case has operands waiting, which resolution and its collections must leave alone.
  static long late(int which, long base, int[] array) {
    return base + array[0] * (long) switch (which) {
      case 1 -> new Created().wide + new Created().narrow;
      case 2 -> Read.value;
      case 3 -> (Written.value = 9) + Written.value;
      case 4 -> Called.add(base, new String("four"));
      case 5 -> (Object) array instanceof Named ? 1 : new Named[2].length + new Named[3][1].length;
      case 6 -> Named.class.getName().length() + "a constant".length();
      case 7 -> ((IntSupplier) () -> array[0]).getAsInt();
      case 8 -> Broken.value;
      default -> 0;
    } + array[0];
  }

  static void checkMissing(String name, int opcode, String owner, Class<? extends Error> error) throws Exception {
    IntUnaryOperator user = new ClassBuilder(name, "java/lang/Object", "java/util/function/IntUnaryOperator")
        .method(ACC_PUBLIC, "applyAsInt", "(I)I", code -> {
          Label skip = new Label();
          code.visitVarInsn(ILOAD, 1);
          code.visitJumpInsn(IFEQ, skip);
          switch (opcode) {
            case NEW -> code.visitTypeInsn(NEW, owner);
            case GETSTATIC -> code.visitFieldInsn(GETSTATIC, owner, "hash", "I");
            default -> code.visitMethodInsn(INVOKESTATIC, owner, "length", "()I", false);
          }
          code.visitInsn(POP);
          code.visitLabel(skip);
          code.visitInsn(ICONST_5);
          code.visitInsn(IRETURN);
        }).instantiate();
    for (int round = 0; round < 2; round++) {
      Check.hot(() -> Check.equal(5, user.applyAsInt(0)));
      Check.fails(error, () -> user.applyAsInt(1));
    }
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < Check.HOT; i++) Check.equal(102, late(0, 100, new int[] {2}));
    Check.equal(List.of(), initialized);
    long[] expected = {0, (1L << 33) - 2, 3, 18, 104, 5, 26, 2};
    Check.hot(() -> {
      for (int which = 0; which < expected.length; which++) {
        Check.equal(102 + 2 * expected[which], late(which, 100, new int[] {2}));
      }
    });
    Check.fails(ExceptionInInitializerError.class, () -> late(8, 0, new int[1]));
    Check.fails(NoClassDefFoundError.class, () -> late(8, 0, new int[1]));
    Check.equal(List.of("Created", "Read", "Written", "Called", "Broken"), initialized);

    checkMissing("NoClass", NEW, "Absent", NoClassDefFoundError.class);
    checkMissing("Abstract", NEW, "java/lang/Number", InstantiationError.class);
    checkMissing("NoField", GETSTATIC, "java/lang/Object", NoSuchFieldError.class);
    checkMissing("PrivateField", GETSTATIC, "java/lang/String", IllegalAccessError.class);
    checkMissing("NoMethod", INVOKESTATIC, "java/lang/Object", NoSuchMethodError.class);
    checkMissing("NotStatic", INVOKESTATIC, "java/lang/String", IncompatibleClassChangeError.class);
  }
}
