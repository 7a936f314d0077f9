// A stack trace names every frame and its line, whatever ran it, and an uncaught one ends the run.
// exit: 1
// expect-error: ^Exception in thread "main" java.lang.IllegalStateException: uncaught$
// expect-error: at Traces.main\(Traces.java:62\)$
// expect-error: ^Caused by: java.lang.ArithmeticException: / by zero$
// expect-error: at Traces.fail\(Traces.java:23\)$
import java.util.stream.Collectors;

public class Traces {
  static class Custom extends RuntimeException {
    Custom() { super("custom"); }
  }

  Traces next;
  int value;

  int value() { return value; }
  int nextValue() { return next.value; }

  int fail(int kind) {
    return switch (kind) {
      case 0 -> throw new Custom();
      case 1 -> 1 / value;
      case 2 -> next.value();
      case 3 -> nextValue();
      case 4 -> { System.arraycopy(this, 0, this, 0, 0); yield 0; }
      default -> (new int[0])[kind];
    };
  }

  static String traceOf(int kind) {
    try {
      Runnable call = () -> new Traces().fail(kind);
      call.run();
      return null;
    } catch (RuntimeException e) {
      StringBuilder text = new StringBuilder();
      for (StackTraceElement frame : e.getStackTrace()) {
        text.append(frame.getMethodName()).append(':').append(frame.getLineNumber()).append(' ');
        if (frame.getMethodName().equals("traceOf")) break;
      }
      return text.toString();
    }
  }

  static int depthOfTrace(int depth) {
    return depth == 0 ? new Throwable().getStackTrace().length : depthOfTrace(depth - 1);
  }

  public static void main(String[] args) {
    String[] tops = {"fail:22", "fail:23", "fail:24", "nextValue:18 fail:25", "arraycopy:-2 fail:26", "fail:27"};
    Check.hot(() -> {
      for (int kind = 0; kind < tops.length; kind++) Check.equal(tops[kind] + " lambda$traceOf$0:33 traceOf:34 ", traceOf(kind));
    });
    Check.equal(102, depthOfTrace(100));
    Check.equal(1024, depthOfTrace(1500));
    Check.equal("[Traces.main(Traces.java:58)]",
        StackWalker.getInstance().walk(frames -> frames.collect(Collectors.toList())).toString());
    try {
      new Traces().fail(1);
    } catch (ArithmeticException e) {
      throw new IllegalStateException("uncaught", e);
    }
  }
}
