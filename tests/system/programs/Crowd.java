import java.nio.file.*;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import jdk.internal.org.objectweb.asm.*;

/**
 * Fills the code cache several times over with classes that it keeps or drops, and then runs
 * `latecomer` until the log has a match for a pattern.
 */
public class Crowd extends ClassLoader implements Opcodes {
  /** Its method adds `terms` squares of its argument. */
  static IntUnaryOperator summer(int terms) throws Exception {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V11, ACC_PUBLIC, "Summer", null, "java/lang/Object",
        new String[] {"java/util/function/IntUnaryOperator"});
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
    code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
    code.visitInsn(ICONST_0);
    for (int i = 0; i < terms; i++) {
      code.visitVarInsn(ILOAD, 1);
      code.visitVarInsn(ILOAD, 1);
      code.visitInsn(IMUL);
      code.visitInsn(IADD);
    }
    code.visitInsn(IRETURN);
    code.visitMaxs(0, 0);
    byte[] bytes = writer.toByteArray();
    return (IntUnaryOperator) new Crowd().defineClass(null, bytes, 0, bytes.length)
        .getConstructor().newInstance();
  }

  static void exercise(IntUnaryOperator summer, int terms) {
    for (int i = 0; i < 120; i++) {
      if (summer.applyAsInt(i) != terms * i * i) throw new AssertionError();
    }
  }

  static int latecomer(int x) {
    return x * 31 + 7;
  }

  static int termsOf(int round) {
    return 50 << round % 6;
  }

  public static void main(String[] args) throws Exception {
    List<IntUnaryOperator> kept = new ArrayList<>();
    for (int round = 0; round < 800; round++) {
      IntUnaryOperator summer = summer(termsOf(round));
      exercise(summer, termsOf(round));
      if (args[0].equals("keep")) kept.add(summer);
    }
    Path log = Path.of(args[1]);
    Pattern awaited = Pattern.compile(args[2]);
    while (!awaited.matcher(Files.readString(log)).find()) {
      for (int i = 0; i < 100_000; i++) latecomer(i);
    }
    // Evicted methods still work.
    for (int round = 0; round < kept.size(); round++) exercise(kept.get(round), termsOf(round));
  }
}
