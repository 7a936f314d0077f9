import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Shows what the VM's flags have done. Each argument is an order, and prints a line. */
public class Flagged {
  static int twice(int x) { return 2 * x; }
  static int thrice(int x) { return 3 * x; }

  static String exhaust() {
    List<byte[]> held = new ArrayList<>();
    try {
      while (true) held.add(new byte[1 << 20]);
    } catch (OutOfMemoryError expected) {
      held.clear();
      return "survived";
    }
  }

  static int spin() {
    int sum = 0;
    for (int i = 0; i < 2000; i++) sum += thrice(i) - twice(i);
    return sum;
  }

  static int traceDepth() {
    int[] depth = new int[1];
    Runnable lambda = () -> depth[0] = new Throwable().getStackTrace().length;
    lambda.run();
    return depth[0];
  }

  static WeakReference<Class<?>> loadAndDrop() throws Exception {
    URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
    try (var loader = new URLClassLoader(path, null)) {
      return new WeakReference<>(loader.loadClass("Echo"));
    }
  }

  static boolean survivesCollections(java.lang.ref.Reference<?> reference) {
    for (int i = 0; i < 3; i++) {
      // A soft reference ages by the clock.
      for (long start = System.nanoTime(); System.nanoTime() - start < 2_000_000; ) Thread.yield();
      System.gc();
    }
    return !reference.refersTo(null);
  }

  static Object obey(String order) throws Exception {
    switch (order) {
      case "exhaust": return exhaust();
      case "spin": return spin();
      case "trace": return traceDepth();
      case "class": return survivesCollections(loadAndDrop());
      case "soft": return survivesCollections(new SoftReference<>(new Object()));
      case "heap": return Runtime.getRuntime().maxMemory() >> 20;
      case "pid": return ProcessHandle.current().pid();
      case "wait": Thread.currentThread().join(); return null;
      case "collect":
        for (int i = 0; i < 12; i++) System.gc();
        return "collected";
      default:
        VMOption flag = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption(order);
        return flag.getValue() + " " + flag.getOrigin();
    }
  }

  public static void main(String[] args) throws Exception {
    for (String order : args) System.out.println(obey(order));
  }
}
