// ThreadMXBean: who holds which lock in which frame, deadlocks, and each thread's counters.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.*;

public class ThreadBeans {
  static final com.sun.management.ThreadMXBean BEAN =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
  static Object kept;

  static class Outer {}
  static class Inner {}

  static Thread start(Check.Action body) {
    Thread thread = new Thread(() -> {
      try {
        body.run();
      } catch (Throwable thrown) {
        throw new AssertionError(thrown);
      }
    });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void await(Thread thread, Thread.State state) {
    Check.eventually(() -> thread.getState() == state);
  }

  static ThreadInfo infoOf(Thread thread) {
    return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
  }

  static void outer(Object lock, Object awaited) throws InterruptedException {
    synchronized (new Object()) {}
    synchronized (lock) {
      try {
        throw new IllegalStateException();
      } catch (IllegalStateException e) {
        middle(awaited);
      }
    }
  }

  static synchronized void middle(Object awaited) throws InterruptedException {
    synchronized (awaited) {
      awaited.wait();
    }
  }

  static void monitorsBelongToFrames() throws InterruptedException {
    Inner awaited = new Inner();
    Thread thread = start(() -> outer(new Outer(), awaited));
    await(thread, Thread.State.WAITING);
    ThreadInfo info = infoOf(thread);
    List<String> held = new ArrayList<>();
    for (MonitorInfo monitor : info.getLockedMonitors()) {
      held.add(monitor.getClassName() + " " + monitor.getLockedStackFrame().getMethodName());
    }
    Check.equal(List.of("java.lang.Class middle", "ThreadBeans$Outer outer"), held);
    Check.equal(System.identityHashCode(awaited), info.getLockInfo().getIdentityHashCode());
    Check.equal(-1, info.getLockOwnerId());
    Check.equal(1, BEAN.getThreadInfo(thread.getId(), 1).getStackTrace().length);
    synchronized (awaited) {
      awaited.notify();
    }
    thread.join();
    Check.same(null, infoOf(thread));
    Check.equal(-1, BEAN.getThreadCpuTime(thread.getId()));
  }

  static void contentionIsTimed() throws InterruptedException {
    Check.equal(-1, infoOf(Thread.currentThread()).getBlockedTime());
    BEAN.setThreadContentionMonitoringEnabled(true);
    Object lock = new Object();
    synchronized (lock) {
      long before = System.nanoTime();
      Thread thread = start(() -> { synchronized (lock) {} });
      await(thread, Thread.State.BLOCKED);
      Check.eventually(() -> infoOf(thread).getBlockedTime() >= 20);
      ThreadInfo info = infoOf(thread);
      Check.that(info.getBlockedCount() >= 1);
      Check.that(info.getBlockedTime() <= (System.nanoTime() - before) / 1_000_000 + 1);
      Check.equal("main", info.getLockOwnerName());
    }
  }

  static void usageIsCounted() {
    long before = BEAN.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 100; i++) kept = new byte[1000];
    kept = new byte[1_000_000];
    long allocated = BEAN.getCurrentThreadAllocatedBytes() - before;
    Check.that(allocated >= 1_100_000 && allocated < 1_150_000);
    long user = BEAN.getCurrentThreadUserTime();
    Check.that(user > 0 && user <= BEAN.getCurrentThreadCpuTime() + 20_000_000);
  }

  static void deadlocksAreFound() throws InterruptedException {
    Check.same(null, BEAN.findDeadlockedThreads());
    Object monitor = new Object();
    Lock lock = new ReentrantLock();
    CountDownLatch ready = new CountDownLatch(2);
    long started = BEAN.getTotalStartedThreadCount();
    Thread first = start(() -> {
      synchronized (monitor) {
        ready.countDown();
        ready.await();
        lock.lock();
      }
    });
    Thread second = start(() -> {
      lock.lock();
      ready.countDown();
      ready.await();
      synchronized (monitor) {}
    });
    Check.eventually(() -> BEAN.findDeadlockedThreads() != null);
    long[] found = BEAN.findDeadlockedThreads();
    Arrays.sort(found);
    Check.equal(new long[] {first.getId(), second.getId()}, found);
    Check.same(null, BEAN.findMonitorDeadlockedThreads());
    Check.equal(1, infoOf(second).getLockedSynchronizers().length);
    Check.equal(started + 2, BEAN.getTotalStartedThreadCount());
    Check.equal(BEAN.getAllThreadIds().length, BEAN.getThreadCount());
    Check.equal(BEAN.getThreadCount() - 1, BEAN.getDaemonThreadCount());
  }

  static volatile long progress;

  @SuppressWarnings("removal")
  static void suspensionStopsProgress() throws InterruptedException {
    Thread thread = start(() -> {
      while (!Thread.interrupted()) progress++;
    });
    Check.eventually(() -> progress != 0);
    thread.suspend();
    System.gc(); // brings the thread to a safepoint, where it notices
    long seen = progress;
    System.gc();
    // Other threads get their turn, as it would if the collection had let it go.
    for (int i = 0; i < 20; i++) start(Thread::yield).join();
    Check.equal(seen, progress);
    Check.that(infoOf(thread).isSuspended());
    thread.interrupt();
    thread.resume();
    thread.join();
  }

  public static void main(String[] args) throws InterruptedException {
    monitorsBelongToFrames();
    contentionIsTimed();
    if (Runtime.version().feature() == 17) suspensionStopsProgress();
    usageIsCounted();
    deadlocksAreFound();
  }
}
