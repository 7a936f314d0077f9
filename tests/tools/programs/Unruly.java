import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Semaphore;
import sun.misc.Signal;
import sun.misc.Unsafe;

/** Ends badly, or not at all. Its first argument says how. */
public class Unruly {
  static Object[] kept;

  static void fail() {
    throw new IllegalStateException("out of order");
  }

  static void crash() throws Exception {
    Field field = Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    ((Unsafe) field.get(null)).putInt(40, 7);
  }

  static native void exit(int status);

  static void fillHeap() {
    while (true) kept = new Object[] {kept};
  }

  static void waitForEver() {
    new Semaphore(0).acquireUninterruptibly();
  }

  /** Starts a grandchild that is in a session of its own, ignores SIGTERM and has lost its parent. */
  static String startOrphan() throws Exception {
    String script = "trap '' TERM; setsid sleep 240 >/dev/null & echo $!";
    Process parent = new ProcessBuilder("sh", "-c", script).start();
    parent.waitFor();
    return parent.inputReader().readLine();
  }

  /** Writes the numbers of this process and of an orphan. */
  static void announce(String file) throws Exception {
    String line = ProcessHandle.current().pid() + " " + startOrphan() + "\n";
    Files.writeString(Path.of(file), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "write" -> Files.writeString(Path.of(args[1]), "the program's");
      case "throw" -> fail();
      case "throwAside" -> new Thread(Unruly::fail).start();
      case "throwOnHotSpot" -> {
        if (!System.getProperty("java.vm.name").startsWith("Breve")) fail();
      }
      case "complain" -> {
        System.err.println("three findings");
        System.exit(3);
      }
      case "crash" -> crash();
      case "exitNatively" -> {
        System.load(args[1]);
        exit(5);
      }
      case "fill" -> fillHeap();
      case "fillAndReturn" -> {
        try {
          fillHeap();
        } catch (OutOfMemoryError full) {
          return;
        }
      }
      case "read" -> {
        if (!new String(System.in.readAllBytes()).equals(args[1])) fail();
      }
      case "wait" -> {
        System.out.println("ready");
        waitForEver();
      }
      case "litter" -> announce(args[1]);
      case "linger" -> {
        announce(args[1]);
        waitForEver();
      }
      case "resist" -> {
        Signal.handle(new Signal("TERM"), signal -> {});
        announce(args[1]);
        waitForEver();
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
