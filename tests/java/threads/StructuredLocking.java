// A method releases only the monitors that it has entered, and all of them (JVMS 2.11.10).
// expect-log: compiled StructuredLocking::nested
// expect-log: compiled Cleared::accept
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

public class StructuredLocking {
  static final Object A = new Object(), B = new Object();
  static int count;

  static BiConsumer<Object, Object> define(String name, int access, Consumer<MethodVisitor> body) throws Exception {
    return new ClassBuilder(name, "java/lang/Object", "java/util/function/BiConsumer")
        .method(ACC_PUBLIC | access, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V", body).instantiate();
  }

  // "+1" enters the monitor of local 1 and "-1" leaves it, "gc" collects and "throw" throws.
  static BiConsumer<Object, Object> script(int access, String steps) throws Exception {
    return define("Script" + count++, access, code -> {
      for (String step : steps.split(" ")) {
        if (step.equals("gc")) {
          code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        } else if (step.equals("throw")) {
          code.visitInsn(ACONST_NULL);
          code.visitInsn(ATHROW);
          return;
        } else {
          code.visitVarInsn(ALOAD, step.charAt(1) - '0');
          code.visitInsn(step.charAt(0) == '+' ? MONITORENTER : MONITOREXIT);
        }
      }
      code.visitInsn(RETURN);
    });
  }

  static void isRefused(int access, String steps) throws Exception {
    BiConsumer<Object, Object> method = script(access, steps);
    for (int i = 0; i < 60; i++) {
      Check.fails(IllegalMonitorStateException.class, () -> method.accept(A, B));
      Check.that(!Thread.holdsLock(A) && !Thread.holdsLock(B) && !Thread.holdsLock(method));
    }
  }

  static int nested(Object first, Object second, boolean leavesEarly) {
    synchronized (first) {
      try {
        synchronized (leavesEarly ? first : second) {
          if (leavesEarly) return 1;
          count++;
        }
      } finally {
        count++;
      }
    }
    return 0;
  }

  // As Clojure writes it: the local is cleared before the monitorexit.
  static void clearing(MethodVisitor code) {
    Label start = new Label(), end = new Label(), handler = new Label();
    Runnable exit = () -> {
      code.visitVarInsn(ALOAD, 1);
      code.visitInsn(ACONST_NULL);
      code.visitVarInsn(ASTORE, 1);
      code.visitInsn(MONITOREXIT);
    };
    code.visitTryCatchBlock(start, end, handler, null);
    code.visitVarInsn(ALOAD, 1);
    code.visitInsn(MONITORENTER);
    code.visitLabel(start);
    code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "onSpinWait", "()V", false);
    code.visitLabel(end);
    exit.run();
    code.visitInsn(RETURN);
    code.visitLabel(handler);
    code.visitVarInsn(ASTORE, 2);
    exit.run();
    code.visitVarInsn(ALOAD, 2);
    code.visitInsn(ATHROW);
  }

  public static void main(String[] args) throws Exception {
    for (String steps : new String[] {"+1", "+1 +1 -1", "+1 +2 -1", "+1 throw", "+1 -2", "-1"}) isRefused(0, steps);
    for (String steps : new String[] {"+0", "-0", "+1 throw"}) isRefused(ACC_SYNCHRONIZED, steps);

    BiConsumer<Object, Object> exitsCallers = script(0, "-1");
    synchronized (A) {
      Check.fails(IllegalMonitorStateException.class, () -> exitsCallers.accept(A, B));
      Check.that(Thread.holdsLock(A));
    }

    // These keep the rules, though not in a way that can be shown beforehand.
    script(0, "+1 +2 gc -1 gc -2").accept(new Object(), new Object());
    script(ACC_SYNCHRONIZED, "-0 gc +0").accept(A, B);
    BiConsumer<Object, Object> aliased = script(0, "+1 -2");
    Check.hot(() -> aliased.accept(A, A));
    Check.that(!Thread.holdsLock(A));

    Check.hot(() -> Check.equal(1, nested(A, B, true) + nested(A, B, false)));
    BiConsumer<Object, Object> cleared = define("Cleared", 0, StructuredLocking::clearing);
    Check.hot(() -> cleared.accept(A, B));
  }
}
