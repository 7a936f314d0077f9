// Stack traces of virtual threads: running, resumed, parked and pinned, and of their carriers.
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class VirtualTraces {
  static volatile boolean spins = true;
  static volatile boolean arrived;

  static List<String> ownMethods(StackTraceElement[] trace) {
    return Arrays.stream(trace)
        .filter(element -> element.getClassName().equals("VirtualTraces"))
        .map(StackTraceElement::getMethodName)
        .toList();
  }

  static void outer(Runnable action) {
    inner(action);
  }

  static void inner(Runnable action) {
    Thread.yield();
    action.run();
  }

  static void lookAtSelf() {
    StackTraceElement[] trace = new Throwable().getStackTrace();
    Check.equal(List.of("lookAtSelf", "inner", "outer"), ownMethods(trace).subList(0, 3));
    Check.equal("java.lang.VirtualThread", trace[trace.length - 1].getClassName());
    StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    Check.equal(trace.length, walker.walk(frames -> frames.count()).intValue());
    Check.same(VirtualTraces.class, walker.getCallerClass());
  }

  static void spin() {
    arrived = true;
    while (spins) Thread.onSpinWait();
  }

  static void park() {
    while (!Thread.interrupted()) LockSupport.park();
  }

  static class Initializer {
    static {
      park();
    }

    static void touch() {}
  }

  static void checkParked(Runnable action) throws InterruptedException {
    Thread thread = Thread.startVirtualThread(() -> outer(action));
    Virtual.await(thread, Thread.State.WAITING);
    Check.equal(List.of("park", "inner", "outer"), ownMethods(thread.getStackTrace()).subList(0, 3));
    thread.interrupt();
    thread.join();
    Check.equal(0, thread.getStackTrace().length);
  }

  public static void main(String[] args) throws InterruptedException {
    Virtual.run(1, () -> outer(VirtualTraces::lookAtSelf));
    checkParked(VirtualTraces::park);
    checkParked(Initializer::touch);

    Thread spinner = Thread.startVirtualThread(() -> outer(VirtualTraces::spin));
    Check.eventually(() -> arrived);
    Check.equal(List.of("spin", "inner", "outer"), ownMethods(spinner.getStackTrace()).subList(0, 3));
    Thread.getAllStackTraces().forEach((thread, trace) -> {
      if (thread != Thread.currentThread()) Check.equal(List.of(), ownMethods(trace));
    });
    spins = false;
    spinner.join();
  }
}
