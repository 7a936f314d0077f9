import java.io.FileInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** Takes all there is of what its argument names, and works on while it holds that. */
public class Glutton {
  static final List<Object> HELD = new ArrayList<>();
  static final Semaphore NEVER = new Semaphore(0);

  static void take(String what) throws IOException {
    if (what.equals("files")) HELD.add(new FileInputStream("/dev/null"));
    if (what.equals("heap")) HELD.add(new int[100_000]);
    if (what.equals("threads")) {
      Thread thread = new Thread(null, NEVER::acquireUninterruptibly, "held", 4 << 20);
      thread.setDaemon(true);
      thread.start();
    }
  }

  // It loads classes, gets hot and collects.
  static long work() {
    long sum = IntStream.range(0, 4000)
        .mapToObj(n -> String.format("%x %.3e %tF", n, n / 7.0, LocalDate.ofEpochDay(n)).replaceAll("[ -]+", ""))
        .mapToLong(text -> new BigInteger(text.getBytes()).pow(3).toString().length())
        .sum();
    System.gc();
    return sum;
  }

  public static void main(String[] args) {
    String.format("%e %tF", 1.0, LocalDate.EPOCH); // The library opens files for this.
    try {
      while (!args[0].equals("nothing")) take(args[0]);
    } catch (IOException | OutOfMemoryError refusal) {
      if (args[0].equals("heap")) HELD.subList(0, HELD.size() / 4).clear();
      System.out.println(refusal);
    }
    System.out.println(work());
  }
}
