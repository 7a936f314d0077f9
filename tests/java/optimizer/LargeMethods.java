// Methods of awkward shapes, near the optimizer's limit of size, are optimized or refused.
// An argument divides their size, to show with -Xlog:jit how the time to compile them grows.
// options: -Dsun.reflect.inflationThreshold=2147483647
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class LargeMethods implements Opcodes {
  static final int LOCALS = 100;
  static int divisor = 1;

  public static int opaque(int x) { return Thread.holdsLock(LargeMethods.class) ? 0 : x; }

  /** A loop around a switch, each of whose cases goes straight back. */
  static void backEdges(MethodVisitor code) {
    Label top = new Label(), end = new Label();
    Label[] cases = new Label[1400 / divisor];
    for (int i = 0; i < cases.length; i++) cases[i] = new Label();
    code.visitLabel(top);
    code.visitIincInsn(0, -1);
    code.visitVarInsn(ILOAD, 0);
    code.visitTableSwitchInsn(0, cases.length - 1, end, cases);
    for (int i = 0; i < cases.length; i++) {
      code.visitLabel(cases[i]);
      code.visitIincInsn(1 + i % LOCALS, 1);
      code.visitJumpInsn(GOTO, top);
    }
    code.visitLabel(end);
  }

  static void diamonds(MethodVisitor code) {
    for (int i = 0; i < 1400 / divisor; i++) {
      Label skip = new Label();
      code.visitVarInsn(ILOAD, 0);
      code.visitVarInsn(ILOAD, 1 + i % LOCALS);
      code.visitJumpInsn(IF_ICMPLT, skip);
      code.visitIincInsn(1 + i % LOCALS, 1);
      code.visitLabel(skip);
    }
  }

  /** Each runs once. */
  static void loops(MethodVisitor code, boolean areNested) {
    Label[] tops = new Label[(areNested ? 100 : 1000) / divisor];
    for (int i = 0; i < tops.length; i++) {
      code.visitLabel(tops[i] = new Label());
      code.visitIincInsn(1 + i % LOCALS, 1);
      if (!areNested) repeatIfNegative(code, tops[i]);
    }
    for (int i = tops.length; areNested && i-- > 0; ) repeatIfNegative(code, tops[i]);
  }

  static void repeatIfNegative(MethodVisitor code, Label top) {
    code.visitIincInsn(0, 1);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFLT, top);
  }

  static void calls(MethodVisitor code) {
    for (int i = 0; i < 2000 / divisor; i++) {
      code.visitVarInsn(ILOAD, 1 + i % LOCALS);
      code.visitMethodInsn(INVOKESTATIC, "LargeMethods", "opaque", "(I)I", false);
      code.visitVarInsn(ISTORE, 1 + i % LOCALS);
    }
  }

  static void deepStack(MethodVisitor code) {
    int depth = 2000 / divisor;
    for (int i = 0; i < depth; i++) {
      code.visitVarInsn(ILOAD, 0);
      code.visitMethodInsn(INVOKESTATIC, "LargeMethods", "opaque", "(I)I", false);
    }
    for (int i = 1; i < depth; i++) code.visitInsn(IADD);
    code.visitVarInsn(ISTORE, 1);
  }

  static void check(String name, int expected, Consumer<MethodVisitor> shape) throws Exception {
    Class<?> holder = new ClassBuilder("Large_" + name, "java/lang/Object").method(ACC_STATIC, name, "(I)I", code -> {
      for (int local = 1; local <= LOCALS; local++) {
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, local);
      }
      shape.accept(code);
      code.visitInsn(ICONST_0);
      for (int local = 1; local <= LOCALS; local++) {
        code.visitVarInsn(ILOAD, local);
        code.visitInsn(IADD);
      }
      code.visitInsn(IRETURN);
    }).define();
    new Hot(holder).gives(expected, name, 20);
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) divisor = Integer.parseInt(args[0]);
    check("backEdges", 20, LargeMethods::backEdges);
    check("diamonds", 1400 / divisor, LargeMethods::diamonds);
    check("nestedLoops", 100 / divisor, code -> loops(code, true));
    check("loops", 1000 / divisor, code -> loops(code, false));
    check("calls", 0, LargeMethods::calls);
    check("deepStack", 20 * (2000 / divisor), LargeMethods::deepStack);
  }
}
