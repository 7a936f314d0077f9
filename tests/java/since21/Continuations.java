// The library's Continuation by itself: nesting, and each reason for being pinned.
// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class Continuations {
  static final ContinuationScope OUTER = new ContinuationScope("outer");
  static final ContinuationScope INNER = new ContinuationScope("inner");

  static void nest() {
    List<String> steps = new ArrayList<>();
    Continuation outer = new Continuation(OUTER, () -> {
      Continuation inner = new Continuation(INNER, () -> {
        steps.add("a");
        Continuation.yield(INNER);
        steps.add("c");
        Continuation.yield(OUTER);
        steps.add("e");
      });
      inner.run();
      steps.add("b");
      inner.run();
      steps.add("f");
    });
    outer.run();
    steps.add("d");
    outer.run();
    Check.that(outer.isDone());
    Check.equal("abcdef", String.join("", steps));
  }

  static void checkPinned(String reason, Runnable body) {
    Check.fails(IllegalStateException.class, "Pinned: " + reason, new Continuation(OUTER, body)::run);
  }

  static class Initializer {
    static final boolean IS_PINNED = Continuation.isPinned(OUTER);
    static final IllegalStateException REFUSAL =
        Check.fails(IllegalStateException.class, () -> Continuation.yield(OUTER));
  }

  public static void main(String[] args) {
    Check.hot(Continuations::nest);
    checkPinned("CRITICAL_SECTION", () -> {
      Continuation.pin();
      try {
        Continuation.yield(OUTER);
      } finally {
        Continuation.unpin();
      }
    });
    checkPinned("NATIVE", () -> {
      if (Virtual.ON_BREVE) Check.that(!Continuation.isPinned(OUTER) && Initializer.IS_PINNED);
      throw Initializer.REFUSAL;
    });
    if (!Virtual.ON_BREVE) return; // HotSpot 25 lets any continuation yield inside a monitor
    checkPinned("MONITOR", () -> {
      synchronized (OUTER) {
        Continuation.yield(OUTER);
      }
    });
  }
}
