// LiveStackFrame shows frozen frames: those of a suspended continuation, and those that a running
// one has yet to get back.
// options: --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class LiveContinuations {
  static final ContinuationScope SCOPE = new ContinuationScope("live");
  static boolean walks;
  static List<StackFrame> resumedFrames;

  static Object call(String type, String name, Object receiver, Object... arguments) {
    try {
      Class<?>[] parameters = arguments.length == 0 ? new Class<?>[0] : new Class<?>[] {Continuation.class};
      Method method = Class.forName("java.lang." + type).getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return method.invoke(receiver, arguments);
    } catch (ReflectiveOperationException failure) {
      throw new AssertionError(failure);
    }
  }

  static List<StackFrame> walk(Object... continuation) {
    return ((StackWalker) call("LiveStackFrame", "getStackWalker", null, continuation)).walk(stream -> stream.toList());
  }

  static int pause() {
    Continuation.yield(SCOPE);
    if (walks) resumedFrames = walk();
    Continuation.yield(SCOPE); // the walk has not pinned it
    return 1;
  }

  static String work(String text, long number) { return text.substring(pause()) + number + text; }

  static void check(List<StackFrame> frames, String text, long number) {
    StackFrame frame = frames.stream().filter(each -> each.getMethodName().equals("work")).findFirst().orElseThrow();
    Object[] locals = (Object[]) call("LiveStackFrame", "getLocals", frame);
    Check.same(text, locals[0]);
    Check.equal(number, (long) call("LiveStackFrame$PrimitiveSlot", "longValue", locals[2]));
    Check.equal(new Object[] {text}, call("LiveStackFrame", "getStack", frame));
  }

  public static void main(String[] args) {
    int rounds = Check.scaled(10_000);
    for (int round = 0; round < rounds; round++) {
      String text = "round " + round;
      long number = round - (1L << 40);
      walks = round == 0 || round == 100 || round == rounds - 1;
      Continuation continuation = new Continuation(SCOPE, () -> work(text, number));
      continuation.run();
      if (walks) check(walk(continuation), text, number);
      continuation.run();
      if (walks) check(resumedFrames, text, number);
      continuation.run();
      Check.that(continuation.isDone());
    }
  }
}
