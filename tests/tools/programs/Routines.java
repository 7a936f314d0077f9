import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.security.MessageDigest;
import java.util.Arrays;

/** Spends its time in routines: two digests in another library's assembly, and a loop in C++. */
public class Routines {
  static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  static final byte[] BYTES = new byte[1 << 20];
  static volatile Object kept;

  /** Gives `work` enough of the CPU for some dozens of samples, however fast the machine is. */
  static void repeat(Runnable work) {
    long end = THREADS.getCurrentThreadCpuTime() + 250_000_000;
    while (THREADS.getCurrentThreadCpuTime() < end) work.run();
  }

  public static void main(String[] args) throws Exception {
    for (String algorithm : new String[] {"MD5", "SHA-256"}) {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      repeat(() -> kept = digest.digest(BYTES));
    }
    repeat(() -> kept = Arrays.hashCode(BYTES));
  }
}
