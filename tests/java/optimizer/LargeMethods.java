// Methods of awkward shapes, near the class file's limit of size, are optimized.
// An argument divides their size, to show with -Xlog:jit how the time to compile them grows.
// options: -Dsun.reflect.inflationThreshold=2147483647
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class LargeMethods implements Opcodes {
  static final int LOCALS = 300;
  static int divisor = 1;
  public static int turn;

  public static int opaque(int x) { return Thread.holdsLock(LargeMethods.class) ? 0 : x; }

  /** A loop around a switch, each of whose cases goes straight back. */
  static void backEdges(MethodVisitor code) {
    Label top = new Label(), end = new Label();
    Label[] cases = new Label[3000 / divisor];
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
    for (int i = 0; i < 3000 / divisor; i++) {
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
    Label[] tops = new Label[(areNested ? 100 : 2500) / divisor];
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
    for (int i = 0; i < 5000 / divisor; i++) {
      code.visitVarInsn(ILOAD, 1 + i % LOCALS);
      code.visitMethodInsn(INVOKESTATIC, "LargeMethods", "opaque", "(I)I", false);
      code.visitVarInsn(ISTORE, 1 + i % LOCALS);
    }
  }

  /** As in a coroutine: a switch resumes in the middle of any of several nested loops. */
  static void manyEntries(MethodVisitor code) {
    Label[] entries = new Label[40], tops = new Label[4];
    for (int i = 0; i < entries.length; i++) entries[i] = new Label();
    code.visitFieldInsn(GETSTATIC, "LargeMethods", "turn", "I");
    code.visitInsn(ICONST_1);
    code.visitInsn(IADD);
    code.visitIntInsn(BIPUSH, entries.length);
    code.visitInsn(IREM);
    code.visitInsn(DUP);
    code.visitFieldInsn(PUTSTATIC, "LargeMethods", "turn", "I");
    code.visitTableSwitchInsn(0, entries.length - 1, entries[0], entries);
    for (int i = 0; i < entries.length; i++) {
      if (i % 10 == 0) code.visitLabel(tops[i / 10] = new Label());
      code.visitLabel(entries[i]);
      code.visitIincInsn(0, 1);
    }
    for (int i = tops.length; i-- > 0; ) {
      code.visitIincInsn(1, 1);
      code.visitVarInsn(ILOAD, 1);
      code.visitIntInsn(BIPUSH, 10 * (tops.length - i));
      code.visitJumpInsn(IF_ICMPLT, tops[i]);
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
    check("diamonds", 3000 / divisor, LargeMethods::diamonds);
    check("nestedLoops", 100 / divisor, code -> loops(code, true));
    check("loops", 2500 / divisor, code -> loops(code, false));
    check("manyEntries", 40, LargeMethods::manyEntries);
    check("calls", 0, LargeMethods::calls);
    check("deepStack", 20 * (2000 / divisor), LargeMethods::deepStack);
  }
}
