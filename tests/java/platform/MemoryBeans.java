// The beans for memory and the VM report what the program has just done.
// options: -Xmx64m -XX:+UseSerialGC
import com.sun.management.*;
import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
  static final int BALLAST = 12 << 20;
  static byte[] ballast;

  static BlockingQueue<Notification> listenTo(Object bean) {
    BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
    ((NotificationEmitter) bean).addNotificationListener((sent, unused) -> queue.add(sent), null, null);
    return queue;
  }

  static void checkPeakAfterUnloading() throws Exception {
    MemoryPoolMXBean metaspace = null;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace")) metaspace = pool;
    }
    java.net.URL[] path = {MemoryBeans.class.getProtectionDomain().getCodeSource().getLocation()};
    Class<?>[] copies = new Class<?>[20];
    for (int i = 0; i < copies.length; i++) copies[i] = new java.net.URLClassLoader(path, null).loadClass("MemoryBeans");
    long used = metaspace.getUsage().getUsed();
    java.util.Arrays.fill(copies, null);
    System.gc();
    Check.that(used <= metaspace.getPeakUsage().getUsed());
  }

  public static void main(String[] args) throws Exception {
    MemoryPoolMXBean old = null;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      Check.that(pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed());
      if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) old = pool;
    }
    GarbageCollectorMXBean full = null;
    for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      if (collector.getName().equals(old.getMemoryManagerNames()[0])) full = (GarbageCollectorMXBean) collector;
    }

    BlockingQueue<Notification> collections = listenTo(full);
    BlockingQueue<Notification> thresholds = listenTo(ManagementFactory.getMemoryMXBean());
    old.setUsageThreshold(BALLAST);
    ballast = new byte[BALLAST];
    System.gc();
    Check.equal(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, thresholds.take().getType());
    Check.that(old.getCollectionUsage().getUsed() >= BALLAST);
    GarbageCollectionNotificationInfo info;
    do {
      info = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
    } while (!info.getGcCause().equals("System.gc()"));
    Check.equal("end of major GC", info.getGcAction());
    Check.that(info.getGcInfo().getMemoryUsageAfterGc().get(old.getName()).getUsed() >= BALLAST);

    long count = full.getCollectionCount();
    ballast = null;
    System.gc();
    Check.that(full.getLastGcInfo().getId() > count);
    Check.that(old.getUsage().getUsed() < BALLAST && old.getPeakUsage().getUsed() >= BALLAST);
    old.resetPeakUsage();
    Check.that(old.getPeakUsage().getUsed() < BALLAST);

    var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    Check.equal("" + (64 << 20), diagnostics.getVMOption("MaxHeapSize").getValue());
    Check.equal("true", diagnostics.getVMOption("UseCompressedOops").getValue());
    Check.fails(IllegalArgumentException.class, () -> diagnostics.getVMOption("Unheard"));
    Check.that(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xmx64m"));
    checkPeakAfterUnloading();
  }
}
