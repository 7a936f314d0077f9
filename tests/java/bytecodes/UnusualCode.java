// Valid bytecode that javac does not write.
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class UnusualCode implements Opcodes {
  static ClassBuilder operator(int version, String name) {
    return new ClassBuilder(version, ACC_PUBLIC, name, "java/lang/Object", "java/util/function/IntUnaryOperator");
  }

  static void check(ClassBuilder builder, IntUnaryOperator model, Consumer<MethodVisitor> body) throws Exception {
    IntUnaryOperator generated = builder.method(ACC_PUBLIC, "applyAsInt", "(I)I", body).instantiate();
    for (int x = 0; x < Check.HOT; x++) Check.equal(model.applyAsInt(x), generated.applyAsInt(x));
  }

  static void subroutines() throws Exception {
    check(operator(V1_4, "Subroutines"), x -> x + 22, code -> {
      Label outer = new Label(), inner = new Label();
      code.visitJumpInsn(JSR, outer);
      code.visitJumpInsn(JSR, outer);
      code.visitVarInsn(ILOAD, 1);
      code.visitInsn(IRETURN);
      code.visitLabel(outer);
      code.visitVarInsn(ASTORE, 2);
      code.visitIincInsn(1, 1);
      code.visitJumpInsn(JSR, inner);
      code.visitVarInsn(RET, 2);
      code.visitLabel(inner);
      code.visitVarInsn(ASTORE, 300);
      code.visitIincInsn(1, 10);
      code.visitVarInsn(RET, 300);
    });
  }

  // A boolean keeps its lowest bit, and the other narrow types their lowest bytes.
  static void narrowing(String type, IntUnaryOperator narrow) throws Exception {
    String name = "Narrow" + type;
    ClassBuilder builder = operator(V11, name).field(0, "field", type)
        .method(ACC_STATIC, "narrow", "(I)" + type, code -> {
          code.visitVarInsn(ILOAD, 0);
          code.visitInsn(IRETURN);
        });
    check(builder, x -> 2 * narrow.applyAsInt(x * 1001), code -> {
      code.visitVarInsn(ILOAD, 1);
      code.visitLdcInsn(1001);
      code.visitInsn(IMUL);
      code.visitInsn(DUP);
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(SWAP);
      code.visitFieldInsn(PUTFIELD, name, "field", type);
      code.visitMethodInsn(INVOKESTATIC, name, "narrow", "(I)" + type, false);
      code.visitVarInsn(ALOAD, 0);
      code.visitFieldInsn(GETFIELD, name, "field", type);
      code.visitInsn(IADD);
      code.visitInsn(IRETURN);
    });
  }

  static void booleanArrays() throws Exception {
    check(operator(V11, "BooleanArrays"), x -> x & 1, code -> {
      code.visitInsn(ICONST_1);
      code.visitIntInsn(NEWARRAY, T_BOOLEAN);
      code.visitInsn(ICONST_0);
      code.visitInsn(DUP2);
      code.visitVarInsn(ILOAD, 1);
      code.visitInsn(BASTORE);
      code.visitInsn(BALOAD);
      code.visitInsn(IRETURN);
    });
  }

  // A loop with two entries, whose sum lives on the stack.
  static void irreducibleLoop() throws Exception {
    check(operator(V11, "Irreducible"), x -> 103 * (x + 1) - (x & 1) * 100, code -> {
      Label first = new Label(), second = new Label();
      code.visitInsn(ICONST_0);
      code.visitVarInsn(ILOAD, 1);
      code.visitInsn(ICONST_1);
      code.visitInsn(IAND);
      code.visitJumpInsn(IFNE, second);
      code.visitLabel(first);
      code.visitLdcInsn(100);
      code.visitInsn(IADD);
      code.visitLabel(second);
      code.visitInsn(ICONST_3);
      code.visitInsn(IADD);
      code.visitIincInsn(1, -1);
      code.visitVarInsn(ILOAD, 1);
      code.visitJumpInsn(IFGE, first);
      code.visitInsn(IRETURN);
    });
  }

  // The handler is reached both by a throw and by falling into it.
  static void sharedHandler() throws Exception {
    check(operator(V1_5, "SharedHandler"), x -> x % 2 == 0 ? 1 : 0, code -> {
      Label start = new Label(), handler = new Label();
      code.visitTryCatchBlock(start, handler, handler, null);
      code.visitLabel(start);
      code.visitInsn(ICONST_1);
      code.visitVarInsn(ILOAD, 1);
      code.visitInsn(ICONST_1);
      code.visitInsn(IAND);
      code.visitInsn(IDIV);
      code.visitInsn(POP);
      code.visitInsn(ACONST_NULL);
      code.visitLabel(handler);
      code.visitTypeInsn(INSTANCEOF, "java/lang/ArithmeticException");
      code.visitInsn(IRETURN);
    });
  }

  // A frame of some 40 KB, and a jump over more than 32 KB of bytecode.
  static void largeMethod() throws Exception {
    int locals = 4500;
    check(operator(V1_5, "LargeMethod"), x -> x == 0 ? 0 : x + 1000, code -> {
      Label end = new Label();
      code.visitVarInsn(ILOAD, 1);
      code.visitJumpInsn(IFEQ, end);
      for (int i = 1; i < locals; i++) {
        code.visitVarInsn(ILOAD, i);
        code.visitVarInsn(ISTORE, i + 1);
      }
      code.visitIincInsn(locals, 1000);
      code.visitVarInsn(ILOAD, locals);
      code.visitInsn(IRETURN);
      code.visitLabel(end);
      code.visitInsn(ICONST_0);
      code.visitInsn(IRETURN);
    });
  }

  static void unbalancedMonitor(String name, int opcode) throws Exception {
    IntUnaryOperator generated = operator(V11, name).method(ACC_PUBLIC, "applyAsInt", "(I)I", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(opcode);
      code.visitInsn(ICONST_0);
      code.visitInsn(IRETURN);
    }).instantiate();
    Check.hot(() -> Check.fails(IllegalMonitorStateException.class, () -> generated.applyAsInt(0)));
  }

  public static void main(String[] args) throws Exception {
    subroutines();
    narrowing("Z", x -> x & 1);
    narrowing("B", x -> (byte) x);
    narrowing("C", x -> (char) x);
    narrowing("S", x -> (short) x);
    booleanArrays();
    irreducibleLoop();
    sharedHandler();
    largeMethod();
    unbalancedMonitor("ExitOnly", MONITOREXIT);
  }
}
