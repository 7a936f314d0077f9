// What only a native agent can see, through tests/native/observer.cpp. The argument names the case.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Observing {
  static native void startSampling();
  static native int sampleCount();
  /** Each is the methods of one stack, newest first. */
  static native String[] stopSampling();

  static native void setTag(Object object, long tag);
  static native long getTag(Object object);
  static native Object[] objectsWithTag(long tag);
  /** Tags every instance in the heap, and counts them. */
  static native int tagInstances(Class<?> type, long tag);
  /** As "referrer>referred", for the fields and elements that lead from one tagged object to another. */
  static native String referencesFrom(Object root);
  static native long freedTags();

  static native void setBreakpointIn(java.lang.reflect.Method method);
  static native int breakpointHits();

  static native void watchVirtualThreads();
  static native String virtualThreadEvents();
  static native String stackOf(Thread thread);

  static volatile long sink;

  /** Optimized code tells its inlined methods only at a call, and this one is never inlined. */
  static long leaf(long state) {
    for (int i = 0; i < 2000; i++) state = state * 31 + (Thread.holdsLock(Observing.class) ? 0 : i);
    return state;
  }

  static long middle(long state) { return leaf(state) + 1; }

  static void samples() {
    startSampling();
    while (sampleCount() < 60) {
      for (int i = 0; i < 100; i++) sink = middle(sink);
    }
    List<String> stacks = List.of(stopSampling());
    long whole = stacks.stream().filter(stack -> stack.matches("(holdsLock )?leaf middle samples .* main")).count();
    if (whole < stacks.size() / 2) throw new AssertionError(stacks);
  }

  static class Node {
    Node next;
    Object[] others;
  }

  static void tags() {
    Node first = new Node();
    first.next = new Node();
    first.next.others = new Object[] {null, first};
    Check.equal(2, tagInstances(Node.class, 9));
    Check.equal(Set.of(first, first.next), Set.of(objectsWithTag(9)));
    setTag(first, 1);
    setTag(first.next, 2);
    setTag(first.next.others, 4);
    System.gc();
    Check.equal(2, getTag(first.next));
    Check.equal(0, objectsWithTag(9).length);
    Check.equal("1>2 2>4 4>1 ", referencesFrom(first));
    Check.equal(0, freedTags());
    first.next = null;
    Check.eventually(() -> {
      System.gc();
      return freedTags() == 2 + 4;
    });
    Check.equal(1, getTag(first));
  }

  static int addsMuch(int number) {
    number += 30_654; // a wide iinc
    return number;
  }

  /** A method with a breakpoint runs one instruction at a time. */
  static void wideInstructions() throws Exception {
    setBreakpointIn(Observing.class.getDeclaredMethod("addsMuch", int.class));
    Check.equal(30_655, addsMuch(1));
    Check.equal(1, breakpointHits());
  }

  static void parkHere() { LockSupport.park(); }

  static void virtualThreads() throws Exception {
    watchVirtualThreads();
    Thread thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) Observing::parkHere);
    Check.eventually(() -> thread.getState() == Thread.State.WAITING);
    Check.equal("start ", virtualThreadEvents());
    Check.that((" " + stackOf(thread) + " ").contains(" park parkHere "));
    LockSupport.unpark(thread);
    thread.join();
    Check.eventually(() -> virtualThreadEvents().equals("start end "));
  }

  public static void main(String[] args) throws Exception { Observing.class.getDeclaredMethod(args[0]).invoke(null); }
}
