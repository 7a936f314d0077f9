import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CyclicBarrier;

/** Deadlocks two threads, sends itself SIGQUIT, and ends once the dump has been printed. */
public class Deadlocked {
  static final CyclicBarrier HOLDING = new CyclicBarrier(2);

  static void cross(Object first, Object second) {
    synchronized (first) {
      try {
        HOLDING.await();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
      synchronized (second) {}
    }
  }

  public static void main(String[] args) throws Exception {
    Object text = "", array = new int[0];
    Thread[] threads = {new Thread(() -> cross(text, array), "one"), new Thread(() -> cross(array, text), "two")};
    for (Thread thread : threads) thread.start();
    var bean = java.lang.management.ManagementFactory.getThreadMXBean();
    while (bean.findMonitorDeadlockedThreads() == null) Thread.yield();
    String id = String.valueOf(ProcessHandle.current().pid());
    new ProcessBuilder("sh", "-c", "kill -QUIT $0", id).start();
    // The test sends standard output to a file.
    Path output = Path.of("/proc/self/fd/1");
    while (Files.readString(output).split("which is held by .*\n", -1).length <= threads.length) Thread.yield();
    Runtime.getRuntime().halt(0);
  }
}
