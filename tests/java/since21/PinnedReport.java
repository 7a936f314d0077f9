// A pinned virtual thread is reported with the frames that hold monitors, and goes on.
// options: -Djdk.tracePinnedThreads=short
// until: 21 (the property is gone with pinning by monitors)
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.locks.LockSupport;

public class PinnedReport {
  static synchronized void outer() { between(); }

  static void between() { inner(new Object(), new Object()); }

  static void inner(Object first, Object second) {
    synchronized (first) {
      synchronized (second) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    PrintStream console = System.out;
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    System.setOut(new PrintStream(report, true));
    Thread.ofVirtual().start(() -> {
      outer();
      report.toString().lines().skip(1).forEach(
          line -> console.println(line.strip().replaceAll("\\(.*\\)", "")));
    }).join();
    // expect: PinnedReport.inner <== monitors:2
    // expect: PinnedReport.outer <== monitors:1
  }
}
