// LiveStackFrame shows the monitors of a method whose locking is not nested, and only its own locals.
// options: --add-opens=java.base/java.lang=ALL-UNNAMED
// skip: hotspot (it shows the places of released monitors too)
import java.lang.StackWalker.StackFrame;
import java.util.function.BiConsumer;
import jdk.internal.org.objectweb.asm.Opcodes;

public class LiveMonitors implements Opcodes {
  static StackFrame caller;

  public static void look() { caller = LiveFrames.WALKER.walk(frames -> frames.skip(1).findFirst()).orElseThrow(); }

  public static void main(String[] args) throws Exception {
    BiConsumer<Object, Object> crossed = new ClassBuilder("Crossed", "java/lang/Object", "java/util/function/BiConsumer")
        .method(ACC_PUBLIC, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V", code -> {
          BiConsumer<Integer, Integer> use = (local, opcode) -> {
            code.visitVarInsn(ALOAD, local);
            code.visitInsn(opcode);
          };
          for (int local = 0; local < 3; local++) use.accept(local, MONITORENTER);
          use.accept(0, MONITOREXIT);
          code.visitMethodInsn(INVOKESTATIC, "LiveMonitors", "look", "()V", false);
          use.accept(1, MONITOREXIT);
          use.accept(2, MONITOREXIT);
          code.visitInsn(RETURN);
        }).instantiate();
    crossed.accept("first", "second");
    Check.equal(new Object[] {"first", "second"}, LiveFrames.call("LiveStackFrame", "getMonitors", caller));
    Check.equal(new Object[] {crossed, "first", "second"}, LiveFrames.call("LiveStackFrame", "getLocals", caller));
  }
}
