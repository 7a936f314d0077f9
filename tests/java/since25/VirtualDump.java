// A thread dump lists unmounted virtual threads with their states, frames and monitors.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

public class VirtualDump {
  static final StringBuilder HELD = new StringBuilder();
  static final StringBuffer WANTED = new StringBuffer();

  static void lockBoth() {
    synchronized (HELD) {
      synchronized (WANTED) {
        WANTED.append(HELD);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Path file = Files.createTempDirectory("dump").resolve("threads");
    synchronized (WANTED) {
      Virtual.await(Thread.ofVirtual().name("subject").start(VirtualDump::lockBoth), Thread.State.BLOCKED);
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    }
    String dump = Files.readString(file);
    Files.delete(file);
    Files.delete(file.getParent());
    if (!dump.matches("(?s).*\"subject\" virtual BLOCKED[^\n]*\n +at VirtualDump.lockBoth[^\n]*\n"
        + " +- locked <java.lang.StringBuilder@[^\n]*\n +- waiting to lock <java.lang.StringBuffer@.*")) {
      throw new AssertionError(dump);
    }
  }
}
