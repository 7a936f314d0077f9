// A loop whose only way back is an exception handler still stops for a collection.
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Opcodes;

public class HandlerLoop implements Opcodes {
  static volatile int turns;
  static volatile boolean done;

  /** Throws its argument to itself until `done` is set. */
  static Consumer<Throwable> thrower(String name, String caught) throws Exception {
    return new ClassBuilder(name, "java/lang/Object", "java/util/function/Consumer")
        .method(ACC_PUBLIC, "accept", "(Ljava/lang/Object;)V", code -> {
          Label again = new Label(), end = new Label();
          code.visitTryCatchBlock(again, end, again, caught);
          code.visitVarInsn(ALOAD, 1);
          code.visitTypeInsn(CHECKCAST, "java/lang/Throwable");
          code.visitLabel(again);
          code.visitFieldInsn(GETSTATIC, "HandlerLoop", "turns", "I");
          code.visitInsn(ICONST_1);
          code.visitInsn(IADD);
          code.visitFieldInsn(PUTSTATIC, "HandlerLoop", "turns", "I");
          code.visitFieldInsn(GETSTATIC, "HandlerLoop", "done", "Z");
          code.visitJumpInsn(IFNE, end);
          code.visitInsn(ATHROW);
          code.visitLabel(end);
          code.visitInsn(RETURN);
        })
        .instantiate();
  }

  static void collectDuring(Consumer<Throwable> thrower) throws InterruptedException {
    Throwable thrown = new Throwable();
    for (int round = 0; round < 2; round++) {
      done = false;
      turns = 0;
      Thread looping = new Thread(() -> thrower.accept(thrown));
      looping.start();
      while (turns < 1000) Thread.yield();
      System.gc();
      done = true;
      looping.join();
      Check.hot(() -> thrower.accept(thrown)); // the next round is compiled
    }
  }

  public static void main(String[] args) throws Exception {
    collectDuring(thrower("CatchesAny", null));
    collectDuring(thrower("CatchesThrowable", "java/lang/Throwable"));
  }
}
