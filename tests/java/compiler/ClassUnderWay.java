// Code that was compiled while a class was being initialized still makes other threads wait for
// that class, and still fails them if the initialization fails (JVMS 5.5).
// expect-log: compiled ClassUnderWay::use
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class ClassUnderWay {
  static final CountDownLatch initializing = new CountDownLatch(1);
  static final List<Thread> users = new CopyOnWriteArrayList<>();

  // One that has ended did not wait for the class, and fails.
  static void awaitUsers() {
    Check.eventually(() -> users.size() == 3);
    for (Thread user : users) Check.eventually(() -> Check.isIn(user, "use") || !user.isAlive());
  }

  static class Slow {
    static int value;

    static {
      for (int i = 0; i < 3 * Check.HOT; i++) Check.equal(0, use(i % 3));
      initializing.countDown();
      awaitUsers();
      value = 7;
    }

    final int copy = value;

    static int get() { return value; }
  }

  static class Doomed {
    static int value;

    static {
      for (int i = 0; i < 3 * Check.HOT; i++) Check.equal(0, use(3 + i % 3));
      value = 1 / value;
    }

    static int get() { return 0; }
  }

  static int use(int how) {
    return switch (how) {
      case 0 -> Slow.value;
      case 1 -> Slow.get();
      case 2 -> new Slow().copy;
      case 3 -> Doomed.value;
      case 4 -> Doomed.get();
      default -> new Doomed() == null ? 1 : 0;
    };
  }

  public static void main(String[] args) throws Exception {
    new Thread(() -> use(0)).start();
    initializing.await();
    AtomicInteger how = new AtomicInteger();
    Check.inThreads(3, () -> {
      users.add(Thread.currentThread());
      Check.equal(7, use(how.getAndIncrement()));
    });

    Check.fails(ExceptionInInitializerError.class, () -> use(3));
    while (how.get() < 6) {
      Check.fails(NoClassDefFoundError.class, "Could not initialize class ClassUnderWay$Doomed",
          () -> use(how.getAndIncrement()));
    }
  }
}
