// What an IDE does, through the JDK's debugger agent. The argument names the case.
import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.List;

public class Debugging {
  static void steps() throws Exception {
    var debugger = new Debugger("""
        public class Subject {
          static int twice(int n) {
            return 2 * n;
          }
          public static void main(String[] args) {
            int sum = 0;
            for (int i = 0; i < 100_000; i++) sum += twice(1);
            int a = twice(sum);
            int b = twice(a);
            System.out.println(b);
          }
        }""");
    debugger.runTo("int a =");
    Check.equal(debugger.lineOf("return 2"), debugger.step(StepRequest.STEP_INTO));
    Check.equal(debugger.vm.mirrorOf(200_000), debugger.local(0, "n"));
    debugger.setLocal(0, "n", debugger.vm.mirrorOf(3));
    Check.equal(debugger.lineOf("int a ="), debugger.step(StepRequest.STEP_OUT));
    Check.equal(debugger.lineOf("int b ="), debugger.step(StepRequest.STEP_OVER));
    Check.equal(debugger.lineOf("println"), debugger.step(StepRequest.STEP_OVER));
    Check.equal(List.of("12"), debugger.finish());
  }

  // The callers are hot, and stand in calls with operands below the arguments.
  static void compiledFrames() throws Exception {
    var debugger = new Debugger("""
        public class Subject {
          record Pair(int left, long right) {}
          static void rare() {
            Thread.yield();
          }
          static int leaf(int round) {
            if (round % 50_000 == 49_999 && round > 3_000_000) rare();
            return 1;
          }
          static long middle(int round) {
            int[] box = {5};
            String unused = "kept";
            long scale = 2;
            return (7 + round - round + leaf(round)) * scale + box[0];
          }
          public static void main(String[] args) {
            long odd = 0;
            for (int round = 0; round < 3_100_000; round++) {
              long result = middle(round);
              if (result != 21) odd += result;
            }
            System.out.println(odd);
          }
        }""");
    debugger.runTo("Thread.yield");
    Check.equal("kept", ((StringReference) debugger.local(2, "unused")).value());
    Check.equal(debugger.vm.mirrorOf(3_049_999), debugger.local(3, "round"));
    ((ArrayReference) debugger.local(2, "box")).setValue(0, debugger.vm.mirrorOf(1));
    debugger.setLocal(2, "scale", debugger.vm.mirrorOf(100L));
    Check.equal(debugger.vm.mirrorOf(100L), debugger.local(2, "scale"));
    Check.equal(List.of("801"), debugger.finish());
  }

  static void earlyEnds() throws Exception {
    var debugger = new Debugger("""
        public class Subject {
          static int calls;
          static long work(long wide, String text) {
            calls++;
            synchronized (text) {
              return wide + text.length();
            }
          }
          public static void main(String[] args) {
            for (int i = 0; i < 50_000; i++) work(i, "warm");
            calls = 0;
            long first = 10 + work(1L << 40, "abc");
            long second = 10 + work(1, "abc");
            System.out.println(first + " " + second + " " + calls + " " + Thread.holdsLock("abc"));
          }
        }""");
    debugger.runTo("long first");
    debugger.runTo("return wide");
    debugger.thread.popFrames(debugger.thread.frame(0));
    debugger.runTo("long second");
    debugger.runTo("return wide");
    debugger.thread.forceEarlyReturn(debugger.vm.mirrorOf(-10L));
    Check.equal(List.of(13 + (1L << 40) + " 0 3 false"), debugger.finish());
  }

  static void fieldsAndExceptions() throws Exception {
    var debugger = new Debugger("""
        public class Subject {
          int size;
          void setSize(int value) { size = value; }
          static int divide(int by) {
            try {
              return 1 / by;
            } catch (ArithmeticException e) {
              return -1;
            }
          }
          public static void main(String[] args) {
            Subject subject = new Subject();
            for (int i = 0; i < 200_100; i++) {
              if (i == 200_000)
                Thread.yield();
              subject.setSize(i + divide(i & 1));
            }
          }
        }""");
    debugger.runTo("Thread.yield");
    var write = (ModificationWatchpointEvent) debugger.await(
        debugger.requests.createModificationWatchpointRequest(debugger.subject.fieldByName("size")));
    Check.equal(debugger.vm.mirrorOf(199_999), write.valueToBe());
    var thrown = (ExceptionEvent) debugger.await(debugger.requests.createExceptionRequest(null, true, false));
    Check.equal(debugger.lineOf("1 / by"), thrown.location().lineNumber());
    Check.equal(debugger.lineOf("catch ("), thrown.catchLocation().lineNumber());
    Check.equal(List.of(), debugger.finish());
  }

  // HotSpot refuses all of these changes.
  static void addedMethods() throws Exception {
    String program = """
        class Base { String name() { return "base"; } }
        class Child extends Subject { String extra() { return "child"; } }
        public class Subject extends Base {
          MEMBERS
          static String name(Base base) { return base.name(); }
          static void show(Subject own, Subject child) {
            System.out.println(name(own) + " " + name(child) + " " + SHOWN + " " + Subject.class.getDeclaredMethods().length);
          }
          public static void main(String[] args) {
            Subject own = new Subject(), child = new Child();
            for (int i = 0; i < 100_000; i++) name(i % 2 == 0 ? own : child);
            for (int i = 0; i < 3; i++)
              show(own, child);
          }
        }""";
    String first = program.replace("MEMBERS", "static int old() { return 1; }").replace("SHOWN", "old()");
    var debugger = new Debugger(first);
    debugger.runTo("  show(own, child);");
    debugger.runTo("  show(own, child);");
    debugger.swap(program.replace("MEMBERS", "String name() { return \"own\"; } String extra() { return \"added\"; }")
        .replace("SHOWN", "((java.util.function.Supplier<String>) () -> own.extra() + child.extra()).get()"));
    debugger.step(StepRequest.STEP_OVER);
    debugger.runTo("  show(own, child);");
    debugger.swap(first);
    Check.equal(List.of("base base 1 4", "own own addedchild 6", "base base 1 4"), debugger.finish());
  }

  public static void main(String[] args) throws Exception { Debugging.class.getDeclaredMethod(args[0]).invoke(null); }
}
