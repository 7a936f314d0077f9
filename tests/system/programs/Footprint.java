import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Uses the heap as its argument says, and prints how many MiB the process takes. */
public class Footprint {
  static Object latest;

  static long status(String key) throws Exception {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith(key)) return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }
    throw new IllegalArgumentException(key);
  }

  static List<byte[]> batch(int size, int mebibytes) {
    List<byte[]> batch = new ArrayList<>();
    while ((long) batch.size() * size < (long) mebibytes << 20) {
      batch.add(new byte[size]);
      Arrays.fill(batch.get(batch.size() - 1), (byte) 1);
    }
    return batch;
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "batches" -> {
        for (int size : new int[] {400_000, 700, 400_000, 5_000, 60}) batch(size, size < 100 ? 100 : 160);
        System.out.println(status("VmHWM"));
      }
      // What is left of each batch lies between holes that are too small for the next.
      case "splinters" -> {
        List<byte[]> kept = new ArrayList<>();
        for (int size = 100; size < 100_000; size *= 5) {
          List<byte[]> batch = batch(size, 120);
          for (int i = 0; i < batch.size(); i += 5) kept.add(batch.get(i));
          batch = null;
        }
        System.out.println(kept.isEmpty() ? 0 : status("VmHWM"));
      }
      case "largeTables" -> {
        for (int i = 0; i < 400; i++) Arrays.fill((Object[]) (latest = new Object[2_000_000]), args);
        System.out.println(status("VmHWM"));
      }
      case "idle" -> {
        latest = batch(700, 300);
        latest = null;
        for (int waits = 0; waits < 600 && status("VmRSS") > 100; waits++) {
          latest = new byte[50_000]; // a server that idles still answers its health checks
          Thread.sleep(100);
        }
        System.out.println(status("VmRSS"));
      }
      default -> System.out.println(status("VmData"));
    }
  }
}
