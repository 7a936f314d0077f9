// An operand that is never used may be of another type on each path to a block.
import java.lang.invoke.MethodHandles;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class OddOperands implements Opcodes {
  /** Leaves an int or a string under an allocation. */
  static void write(ClassWriter writer) {
    MethodVisitor code = writer.visitMethod(ACC_STATIC, "merges", "(I)I", null, null);
    Label merge = new Label();
    Object[] locals = {INTEGER};
    code.visitLdcInsn(0x12345679);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFEQ, merge);
    code.visitInsn(POP);
    code.visitLdcInsn("text");
    code.visitLabel(merge);
    code.visitFrame(F_NEW, 1, locals, 1, new Object[] {TOP});
    code.visitLdcInsn(100_000);
    code.visitIntInsn(NEWARRAY, T_BYTE);
    code.visitInsn(ARRAYLENGTH);
    code.visitInsn(IRETURN);
    code.visitMaxs(3, 1);
  }

  public static void main(String[] args) throws Exception {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V11, ACC_SUPER, "Mixed", null, "java/lang/Object", null);
    write(writer);
    Hot hot = new Hot(MethodHandles.lookup().defineClass(writer.toByteArray()));
    for (int i = 0; i < Check.scaled(400); i++) hot.givesOnce(100_000, "merges", i % 2);
  }
}
