import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Repeats a round of work for -Dseconds, and prints its answer and the median time of the last third. */
final class Rounds {
  private Rounds() {}

  static void repeat(Callable<Long> round) throws Exception {
    long end = System.nanoTime() + Long.getLong("seconds", 30) * 1_000_000_000;
    long answer = round.call();
    List<Long> times = new ArrayList<>();
    do {
      long start = System.nanoTime();
      if (round.call() != answer) throw new AssertionError("the answer changed in round " + (times.size() + 2));
      times.add(System.nanoTime() - start);
    } while (System.nanoTime() < end);
    List<Long> last = times.stream().skip(times.size() * 2L / 3).sorted().toList();
    System.out.println("round " + last.get(last.size() / 2) / 1e6 + " " + answer);
  }
}
