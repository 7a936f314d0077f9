import java.io.FileInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Shares its process with tests/native/neighbour.cpp or unruly.cpp: Neighbour SCENE [LIBRARY]. */
public class Neighbour {
  static native boolean runOnOddThread(Runnable task);
  static native void roundUpward();
  static native boolean roundsUpwardAround(Runnable task);
  static native void faultUnderOwnHandler();
  static native void serve();
  static native void tearDownAtExit();
  static native int readShared(Object object, boolean isStatic);
  static native void misread(Object object, Runnable collect);
  static native void storeNumber(long number);
  static native void readFirstObject(Object array);
  static native void writeFirstInt(Object array);
  static native int fork(Runnable inParent, Runnable inChild);
  static native void countWhilePinned(int[] array);
  static native void callNovelty(boolean first);

  interface Constants { int shared = 1; }
  static class Base { int shared = 2; }
  static class WithConstant extends Base implements Constants {}
  static class WithStatic extends Base { static int shared = 3; }
  static class WithBoth extends WithStatic { int shared = 4; }

  static double one = 1;
  static Object kept = "kept";

  static double third() { return one / 3; }

  static int lengthOf(int[] array) { return array.length; }

  static void checkNulls() {
    int caught = 0;
    for (int i = 1; i <= 3000; i++) {
      try {
        lengthOf(i % 1000 == 0 ? null : new int[0]);
      } catch (NullPointerException e) {
        caught++;
      }
    }
    System.out.println("caught " + caught);
  }

  static void checkRounding() {
    System.out.println(one + 1e-30 == 1 && one - 1e-30 == 1 ? "nearest" : "directed");
  }

  static void checkHereAndOnNewThread() {
    Runnable both = () -> {
      checkNulls();
      checkRounding();
    };
    both.run();
    Thread thread = new Thread(both);
    thread.start();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void serveUntilTheEnd() throws InterruptedException {
    CountDownLatch serving = new CountDownLatch(1);
    Thread server = new Thread(() -> {
      for (;; serving.countDown()) serve();
    });
    server.setDaemon(true);
    server.start();
    serving.await();
    tearDownAtExit();
  }

  // Bit N - 1 of a mask stands for signal N.
  static void printSignalsOfChild() throws Exception {
    Process child = new ProcessBuilder("cat", "/proc/self/status").start();
    for (String line : child.inputReader().lines().toList()) {
      if (!line.startsWith("SigBlk") && !line.startsWith("SigIgn")) continue;
      System.out.println(Long.parseUnsignedLong(line.substring("SigBlk:".length()).strip(), 16));
    }
  }

  static double countAndRound(int bits, double value) {
    return Integer.bitCount(bits) + Math.floor(value);
  }

  static void count() {
    for (int i = 0; i < 200; i++) countAndRound(i, i);
    System.out.println(countAndRound(7, -0.5));
  }

  static void printWritableCode() throws Exception {
    checkNulls();
    for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
      if (line.contains(" rwx")) System.out.println(line);
    }
  }

  // Young collections and cycles go on. A full collection waits for the section's end.
  static void allocateBesidePinned() throws InterruptedException {
    int[] shared = new int[2];
    Thread counter = new Thread(() -> countWhilePinned(shared));
    counter.start();
    Object[] window = new Object[10_000];
    for (int round = 0; round < 100; round++) {
      for (int seen = shared[0]; shared[0] == seen;) Thread.sleep(1);
      for (int i = 0; i < window.length; i++) window[i] = new byte[100];
    }
    Thread collector = new Thread(System::gc);
    collector.start();
    collector.join(50);
    System.out.println(collector.isAlive());
    shared[1] = 1;
    collector.join();
  }

  static void printOutcome(Runnable access) {
    try {
      access.run();
      System.out.println("done");
    } catch (IllegalArgumentException e) {
      System.out.println("refused");
    }
  }

  public static void premain(String options) { System.out.println(options); }

  public static void main(String[] args) throws Exception {
    if (args.length > 1) System.load(args[1]);
    switch (args[0]) {
      case "check" -> checkHereAndOnNewThread();
      case "oddThread" -> System.out.println(runOnOddThread(Neighbour::checkHereAndOnNewThread));
      case "rounding" -> {
        roundUpward();
        checkRounding();
        System.out.println(roundsUpwardAround(Neighbour::checkRounding));
      }
      case "ownHandler" -> {
        faultUnderOwnHandler();
        checkNulls();
      }
      case "exit" -> {
        serveUntilTheEnd();
        System.exit(4);
      }
      case "halt" -> {
        serveUntilTheEnd();
        Runtime.getRuntime().halt(4);
      }
      case "fields" -> {
        for (Object object : List.of(new WithConstant(), new WithStatic(), new WithBoth())) {
          System.out.println(readShared(object, false) + " " + readShared(object, true));
        }
      }
      case "misread" -> misread(new WithBoth(), System::gc);
      case "store" -> {
        printOutcome(() -> storeNumber(4096));
        storeNumber(0);
        System.out.println(kept);
      }
      case "arrays" -> {
        printOutcome(() -> readFirstObject(new int[] {1}));
        printOutcome(() -> writeFirstInt(new Object[1]));
        printOutcome(() -> writeFirstInt(new byte[1]));
        printOutcome(() -> writeFirstInt(new float[1]));
      }
      case "pinned" -> allocateBesidePinned();
      case "count" -> count();
      case "fork" -> {
        System.out.println(fork(Neighbour::count, Neighbour::checkNulls));
        count();
      }
      case "maps" -> printWritableCode();
      case "novelty" -> callNovelty(false);
      case "status" -> new FileInputStream("/proc/self/status").transferTo(System.out);
      case "child" -> printSignalsOfChild();
      case "files" -> {
        List<FileInputStream> open = new ArrayList<>();
        while (open.size() < 200) open.add(new FileInputStream("/dev/null"));
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
