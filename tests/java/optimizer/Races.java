// While threads run code that assumes a method is not overridden, or a call site keeps its target,
// another makes that untrue. No thread may act on the assumption once it can see the change.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Races implements Opcodes {
  record State(ToIntFunction<Object> caller, Object receiver, int value, int leastTarget) {}

  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();
  static final AtomicInteger CHECKS = new AtomicInteger();
  static volatile State state;

  static void check() throws Throwable {
    for (State seen; (seen = state) != null; CHECKS.incrementAndGet()) {
      for (int i = 0; i < 50; i++) {
        Check.equal(seen.value, seen.caller.applyAsInt(seen.receiver));
        Check.that((int) INVOKER.invokeExact() >= seen.leastTarget);
      }
      Thread.yield();
    }
  }

  static State fresh(int round) throws Exception {
    String base = "Base" + round;
    Object receiver = new ClassBuilder(base, "java/lang/Object").constant(ACC_PUBLIC, "value", 1).instantiate();
    ToIntFunction<Object> caller = new ClassBuilder("Caller" + round, "java/lang/Object", "java/util/function/ToIntFunction")
        .method(ACC_PUBLIC, "applyAsInt", "(Ljava/lang/Object;)I", code -> {
          code.visitVarInsn(ALOAD, 1);
          code.visitTypeInsn(CHECKCAST, base);
          code.visitMethodInsn(INVOKEVIRTUAL, base, "value", "()I", false);
          code.visitInsn(IRETURN);
        }).instantiate();
    return new State(caller, receiver, 1, round);
  }

  public static void main(String[] args) throws Throwable {
    int rounds = args.length > 0 ? Integer.parseInt(args[0]) : Check.scaled(30);
    state = fresh(0);
    AtomicInteger roles = new AtomicInteger();
    Check.inThreads(3, () -> {
      try {
        if (roles.getAndIncrement() != 0) check();
        else change(rounds);
      } finally {
        state = null;
      }
    });
  }

  static void change(int rounds) throws Exception {
    for (int round = 1; round <= rounds; round++) {
      SITE.setTarget(MethodHandles.constant(int.class, round));
      State before = fresh(round);
      // From before the caller is compiled to after it is optimized.
      if (!publish(before, round % 8)) return;
      Object overrider = new ClassBuilder("Sub" + round, "Base" + round).constant(ACC_PUBLIC, "value", 2).instantiate();
      if (!publish(new State(before.caller, overrider, 2, round), 3)) return;
    }
  }

  /** False if another thread has failed. */
  static boolean publish(State next, int checks) {
    if (state == null) return false;
    state = next;
    for (int end = CHECKS.get() + checks; CHECKS.get() < end && state != null; ) Thread.yield();
    return state != null;
  }
}
