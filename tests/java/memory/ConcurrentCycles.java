// Without any full collection, cycles free what is tenured and dead, and keep all else.
// options: -XX:+ExplicitGCInvokesConcurrent -XX:+VerifyHeap -XX:ParallelGCThreads=5 -XX:ConcGCThreads=3
// skip: stress compstress hotspot (those collect fully)
import java.io.InputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

public class ConcurrentCycles extends ClassLoader {
  public static class Guest implements Consumer<Object[]> {
    // Compiled code stores the class as a constant.
    @Override
    public void accept(Object[] holder) {
      holder[0] = Guest.class;
    }
  }

  record Link(int value, Link next) {}

  static volatile boolean isFinalized;

  static long count(String collector) {
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      if (bean.getName().equals(collector)) return bean.getCollectionCount();
    }
    throw new AssertionError(collector);
  }

  @SuppressWarnings("unchecked")
  static Consumer<Object[]> newGuest() throws Exception {
    try (InputStream file = getSystemResourceAsStream("ConcurrentCycles$Guest.class")) {
      byte[] bytes = file.readAllBytes();
      Class<?> type = new ConcurrentCycles().defineClass(null, bytes, 0, bytes.length);
      return (Consumer<Object[]>) type.getConstructor().newInstance();
    }
  }

  static void references() throws Exception {
    Object[] held = {new Object(), newGuest(), new Object() {
      @Override
      @SuppressWarnings({"deprecation", "removal"})
      protected void finalize() {
        isFinalized = true;
      }
    }};
    List<Reference<Object>> dying = List.of(new WeakReference<>(held[0]),
        new WeakReference<>(held[1].getClass()), new PhantomReference<>(held[2], new ReferenceQueue<>()));
    System.gc();
    for (Reference<Object> reference : dying) Check.that(!reference.refersTo(null));
    Arrays.fill(held, null);
    for (Reference<Object> reference : dying) Check.collected(reference);
    Check.that(isFinalized);
  }

  // A sleeping thread's frames are not scanned in each pause, but each cycle must see them.
  static void sleeper() throws Exception {
    CountDownLatch woken = new CountDownLatch(1);
    AtomicBoolean isWhole = new AtomicBoolean();
    Thread thread = new Thread(() -> {
      Link own = new Link(7, new Link(8, null));
      Reference<Link> watch = new WeakReference<>(own.next);
      try {
        woken.await();
      } catch (InterruptedException unexpected) {
        return;
      }
      isWhole.set(watch.get() == own.next && own.next.value == 8);
    });
    thread.start();
    Check.eventually(() -> thread.getState() == Thread.State.WAITING);
    for (int i = 0; i < 3; i++) System.gc();
    woken.countDown();
    thread.join();
    Check.that(isWhole.get());
  }

  // Moves the only references to tenured objects about, while another thread asks for cycles.
  static void shuffling() throws Exception {
    Link[] chains = new Link[20_000];
    Arrays.setAll(chains, i -> new Link(i, new Link(-i, null)));
    Object[] holder = new Object[1];
    long end = count("Concurrent Collector") + 12;
    Thread asker = new Thread(() -> {
      while (count("Concurrent Collector") < end) System.gc();
    });
    asker.start();
    Random random = new Random(1);
    while (asker.isAlive()) {
      Consumer<Object[]> guest = newGuest();
      for (int step = 0; step < 2_000; step++) {
        int from = random.nextInt(chains.length), to = random.nextInt(chains.length);
        Link moved = chains[from];
        chains[from] = chains[to];
        chains[to] = step % 4 == 0 ? new Link(moved.value, moved.next) : moved;
        guest.accept(holder);
      }
    }
    long sum = 0;
    for (Link chain : chains) {
      Check.equal(chain.value, -chain.next.value);
      sum += chain.value;
    }
    Check.equal(19_999L * 20_000 / 2, sum);
  }

  public static void main(String[] args) throws Exception {
    references();
    sleeper();
    shuffling();
    Check.equal(0, count("Full Collector"));
  }
}
