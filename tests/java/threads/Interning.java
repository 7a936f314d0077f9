// Threads agree on each interned string while the table grows and the collector clears it.
import java.util.stream.IntStream;

public class Interning {
  public static void main(String[] args) throws InterruptedException {
    for (int round = 0; round < 6; round++) {
      String prefix = "round " + round % 3 + " ";
      String[][] seen = new String[3][4000];
      Thread[] threads = new Thread[seen.length];
      for (int i = 0; i < threads.length; i++) {
        String[] own = seen[i];
        threads[i] = new Thread(() -> IntStream.range(0, own.length).forEach(n -> own[n] = (prefix + n).intern()));
        threads[i].start();
      }
      System.gc();
      for (Thread thread : threads) thread.join();
      for (int n = 0; n < seen[0].length; n++) {
        Check.equal(prefix + n, seen[0][n]);
        Check.equal(true, seen[0][n] == seen[1][n] && seen[1][n] == seen[2][n]);
      }
    }
  }
}
