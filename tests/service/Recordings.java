// Flight Recorder's APIs, used by a program on itself. The argument names the case.
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.Pipe;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.*;
import jdk.jfr.consumer.*;
import jdk.management.jfr.RemoteRecordingStream;

public class Recordings {
  @Name("test.Order")
  public static class Order extends Event {
    long number;
    String text;
    Class<?> type;

    static void place(long number, String text) {
      Order order = new Order();
      order.number = number;
      order.text = text;
      order.type = Order[].class;
      order.commit();
    }
  }

  @Name("test.RushOrder")
  static class RushOrder extends Order {
    float share = 0.25f;
    Thread courier = Thread.currentThread();
  }

  @Registered(false)
  static class Unregistered extends Event {}

  @Threshold("1 h")
  static class TooShort extends Event {}

  /** What is recorded while the action runs. The events that are named have no threshold. */
  static List<RecordedEvent> record(Check.Action action, String... names) throws Throwable {
    try (Recording recording = new Recording()) {
      for (String name : names) recording.enable(name).withStackTrace().withoutThreshold().withPeriod(Duration.ofMillis(2));
      recording.start();
      action.run();
      return stop(recording);
    }
  }

  static List<RecordedEvent> stop(Recording recording) throws Exception {
    Path file = Files.createTempFile(Path.of("."), "é ", ".jfr");
    recording.dump(file);
    return RecordingFile.readAllEvents(file);
  }

  static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
    return events.stream().filter(event -> event.getEventType().getName().equals(name)).toList();
  }

  static List<String> methodsOf(RecordedEvent event) {
    return event.getStackTrace().getFrames().stream().map(frame -> frame.getMethod().getName()).toList();
  }

  static void has(List<RecordedEvent> events, String name, java.util.function.Predicate<RecordedEvent> test) {
    if (named(name, events).stream().noneMatch(test)) throw new AssertionError(name + ": " + named(name, events));
  }

  static boolean isOf(RecordedEvent event, String field, Class<?> type) {
    return event.getClass(field) != null && event.getClass(field).getName().equals(type.getName());
  }

  static void ownEvents() throws Throwable {
    Order.place(0, "before any recording");
    String large = "x😀".repeat(300_000);
    List<RecordedEvent> events = record(() -> {
      Order.place(-1, large);
      new RushOrder().commit();
      new Unregistered().commit();
      new TooShort().commit();
      Event made = EventFactory.create(List.of(new AnnotationElement(Name.class, "test.Made")),
          List.of(new ValueDescriptor(int.class, "size"))).newEvent();
      made.set(0, 7);
      made.commit();
    });
    Check.equal(List.of("test.Made", "test.Order", "test.RushOrder"),
        events.stream().map(event -> event.getEventType().getName()).filter(name -> !name.startsWith("jdk.")).sorted().toList());
    has(events, "test.Order", event -> event.getLong("number") == -1 && event.getString("text").equals(large)
        && isOf(event, "type", Order[].class) && methodsOf(event).get(0).equals("place"));
    has(events, "test.RushOrder", event -> event.getFloat("share") == 0.25f && event.getString("text") == null
        && event.getThread("courier").getThreadGroup().getName().equals("main"));
    has(events, "test.Made", event -> event.getInt("size") == 7);
    Check.that(!new Order().isEnabled());
  }

  static String textOf(long number) { return "a text that is long enough to be pooled " + number / 8 % 50; }

  static void requireWhole(RecordedEvent order) {
    Check.equal(textOf(order.getLong("number")), order.getString("text"));
    Check.equal("place", methodsOf(order).get(0));
    Check.that(isOf(order, "type", Order[].class) && order.getThread().getJavaName() != null);
  }

  /** Each chunk has the constants of its events, and no event is lost or doubled between two. */
  static void rotation() throws Throwable {
    int threads = 3, each = 30_000;
    var numbers = new java.util.concurrent.atomic.AtomicLong();
    List<RecordedEvent> orders = named("test.Order", record(() -> {
      Thread rotator = new Thread(() -> {
        while (numbers.get() < threads * each) {
          try (Recording other = new Recording()) {
            other.start();
          }
        }
      });
      rotator.start();
      Check.inThreads(threads, () -> {
        for (int i = 0; i < each; i++) {
          long number = numbers.getAndIncrement();
          Order.place(number, textOf(number));
          if (i % 1000 == 0) Thread.sleep(2);
        }
      });
      rotator.join();
    }));
    Check.equal(threads * each, orders.size());
    Check.equal(threads * each, orders.stream().map(order -> order.getLong("number")).distinct().count());
    orders.forEach(Recordings::requireWhole);
  }

  static void memoryKeepsTheNewest() throws Throwable {
    int count = 1_000_000;
    try (Recording recording = new Recording()) {
      recording.setToDisk(false);
      recording.start();
      for (int i = 0; i < count; i++) Order.place(i, textOf(i));
      List<RecordedEvent> orders = named("test.Order", stop(recording));
      Check.that(orders.size() > count / 10 && orders.size() < count);
      for (int i = 0; i < orders.size(); i++) Check.equal(count - orders.size() + i, orders.get(i).getLong("number"));
      orders.forEach(Recordings::requireWhole);
    }
  }

  static class Gate {}

  static class Late {}

  static long mixed = 1;
  static Object kept;

  static long mix(long value) { return value * 6364136223846793005L + (value >>> 29); }

  static void spin() {
    for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) mixed = mix(mixed);
      kept = new Gate[100_000];
    }
  }

  static void waitInEachWay() throws Exception {
    Gate gate = new Gate();
    Pipe pipe = Pipe.open();
    Thread contender = new Thread(() -> {
      try {
        synchronized (gate) {
          gate.wait(3);
        }
        LockSupport.parkNanos(gate, 2_000_000);
        Thread.sleep(4);
        pipe.source().read(ByteBuffer.allocate(1));
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }, "contender");
    synchronized (gate) {
      contender.start();
      Check.eventually(() -> contender.getState() == Thread.State.BLOCKED);
    }
    spin();
    pipe.sink().write(ByteBuffer.allocate(1));
    contender.join();
  }

  static void vmEvents() throws Throwable {
    List<RecordedEvent> events = record(() -> {
      waitInEachWay();
      System.gc();
      kept = new Late();
      Check.fails(NumberFormatException.class, () -> Integer.parseInt("?"));
    }, FlightRecorder.getFlightRecorder().getEventTypes().stream().map(EventType::getName)
        .filter(name -> !name.matches("jdk.(CPUTime|Method|ThreadDump|Initial|NativeLibrary|Active).*")).toArray(String[]::new));
    // Printing reads every field.
    events.stream().filter(event -> event.getStackTrace() == null).forEach(RecordedEvent::toString);
    has(events, "jdk.JavaMonitorEnter", event -> isOf(event, "monitorClass", Gate.class)
        && event.getThread().getJavaName().equals("contender") && methodsOf(event).contains("run"));
    has(events, "jdk.JavaMonitorWait", event -> isOf(event, "monitorClass", Gate.class) && event.getBoolean("timedOut")
        && event.getDuration().toMillis() >= 2 && event.getDuration("timeout").toMillis() == 3);
    has(events, "jdk.ThreadPark", event -> isOf(event, "parkedClass", Gate.class) && event.getDuration("timeout").toMillis() == 2);
    has(events, "jdk.ThreadSleep", event -> event.getDuration("time").toMillis() == 4);
    has(events, "jdk.ThreadStart", event -> event.getThread("thread").getJavaName().equals("contender")
        && event.getThread("parentThread").getJavaName().equals("main") && methodsOf(event).contains("waitInEachWay"));
    has(events, "jdk.ThreadEnd", event -> event.getThread("thread").getJavaName().equals("contender"));
    has(events, "jdk.ExecutionSample", event -> methodsOf(event).containsAll(List.of("spin", "waitInEachWay"))
        && event.getStackTrace().getFrames().get(methodsOf(event).indexOf("waitInEachWay")).getLineNumber() > 0);
    has(events, "jdk.NativeMethodSample", event -> event.getThread("sampledThread").getJavaName().equals("contender"));
    has(events, "jdk.ObjectAllocationSample", event -> isOf(event, "objectClass", Gate[].class)
        && methodsOf(event).get(0).equals("spin") && event.getLong("weight") > 0);
    has(events, "jdk.GarbageCollection", event -> event.getString("cause").equals("System.gc()"));
    has(events, "jdk.GCHeapSummary", event -> event.getLong("heapUsed") <= event.getLong("heapSpace.committedSize"));
    has(events, "jdk.Compilation", event -> event.<RecordedMethod>getValue("method").getName().equals("spin"));
    has(events, "jdk.ClassLoad", event -> isOf(event, "loadedClass", Late.class)
        && event.getClass("loadedClass").getClassLoader().getName().equals("app"));
    has(events, "jdk.JVMInformation", event -> event.getLong("pid") == ProcessHandle.current().pid());
    has(events, "jdk.CPULoad", event -> event.getFloat("jvmUser") > 0);
    has(events, "jdk.JavaExceptionThrow", event -> isOf(event, "thrownClass", NumberFormatException.class));
  }

  static void streams() throws Throwable {
    for (boolean isRemote : new boolean[] {false, true}) {
      CountDownLatch left = new CountDownLatch(1);
      try (EventStream stream = isRemote ? new RemoteRecordingStream(ManagementFactory.getPlatformMBeanServer()) : new RecordingStream()) {
        stream.onEvent("test.Order", order -> {
          requireWhole(order);
          left.countDown();
        });
        stream.startAsync();
        Check.eventually(() -> {
          Order.place(5, textOf(5));
          return left.getCount() == 0;
        });
      }
    }
  }

  public static class Placer implements Runnable {
    @Override
    public void run() { Order.place(3, textOf(3)); }
  }

  static WeakReference<?> placeInOwnLoader() throws Exception {
    URL classes = Recordings.class.getProtectionDomain().getCodeSource().getLocation();
    try (var loader = new URLClassLoader("passing", new URL[] {classes}, null)) {
      ((Runnable) loader.loadClass("Recordings$Placer").getConstructor().newInstance()).run();
      return new WeakReference<>(loader);
    }
  }

  static void unloading() throws Throwable {
    List<RecordedEvent> events = record(() -> {
      for (int i = 0; i < 3; i++) Check.collected(placeInOwnLoader());
    }, "jdk.ClassUnload");
    Check.equal(3, named("test.Order", events).size());
    named("test.Order", events).forEach(Recordings::requireWhole);
    has(events, "jdk.ClassUnload", event -> isOf(event, "unloadedClass", Placer.class)
        && event.<RecordedClassLoader>getValue("definingClassLoader").getName().equals("passing"));
  }

  static class Pinning {
    static {
      LockSupport.parkNanos(1_000_000);
      LockSupport.parkNanos(1_000_000);  // the first may have found a permit
    }
  }

  static void virtualThreads() throws Throwable {
    if (Runtime.version().feature() < 21) return;
    List<RecordedEvent> events = record(() -> {
      try (var pool = (AutoCloseable) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)) {
        for (int i = 0; i < 200; i++) {
          ((Executor) pool).execute(() -> {
            Thread.yield();
            Order.place(Thread.currentThread().getId(), textOf(Thread.currentThread().getId()));
          });
        }
        ((Executor) pool).execute(Pinning::new);
      }
    }, "jdk.VirtualThreadPinned");
    Check.equal(200, named("test.Order", events).size());
    for (RecordedEvent order : named("test.Order", events)) {
      requireWhole(order);
      Check.equal(order.getLong("number"), order.getThread().getJavaThreadId());
      Check.that(order.getThread().getBoolean("virtual"));
    }
    has(events, "jdk.VirtualThreadPinned", event -> methodsOf(event).contains("<clinit>"));
  }

  public static void main(String[] args) throws Exception {
    Recordings.class.getDeclaredMethod(args[0]).invoke(null);
  }
}
