package fuzz;

import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Other class files that do the same, for the agent in tests/native/meddler.cpp to redefine with. */
final class Variants {
  private Variants() {}

  /** Its constants have other indexes, some methods have other offsets and frames, and one may be new. */
  static byte[] of(byte[] original, long seed) {
    Random random = new Random(seed);
    ClassWriter writer = new ClassWriter(0);
    for (int count = random.nextInt(300); count > 0; count--) writer.newConst(random.nextInt());
    ClassReader reader = new ClassReader(original);
    reader.accept(new ClassVisitor(Opcodes.ASM8, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor plain = super.visitMethod(access, name, descriptor, signature, thrown);
        return random.nextInt(3) == 0 ? plain : padded(plain, random);
      }
    }, 0);
    if ((reader.getAccess() & Opcodes.ACC_INTERFACE) == 0 && random.nextInt(4) == 0) {
      MethodVisitor added = writer.visitMethod(Opcodes.ACC_PUBLIC, "added" + random.nextInt(2), "()V", null, null);
      added.visitInsn(Opcodes.RETURN);
      added.visitMaxs(0, 1);
    }
    return writer.toByteArray();
  }

  private static MethodVisitor padded(MethodVisitor plain, Random random) {
    return new MethodVisitor(Opcodes.ASM8, plain) {
      /** After these, a nop changes neither what a handler sees nor which monitors it covers. */
      @Override
      public void visitInsn(int opcode) {
        super.visitInsn(opcode);
        if (opcode <= Opcodes.DCMPG && random.nextInt(16) == 0) super.visitInsn(Opcodes.NOP);
      }

      @Override
      public void visitMaxs(int stack, int locals) { super.visitMaxs(stack + random.nextInt(3), locals + random.nextInt(3)); }
    };
  }
}
