import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The library's merge sort, through a chain of comparators. */
public class Sorting {
  record Entry(int rank, String name) {}

  public static void main(String[] args) {
    List<Entry> entries = new Random(1).ints(20_000, 0, 1 << 20).mapToObj(n -> new Entry(n % 500, "n" + n)).toList();
    Comparator<Entry> order = Comparator.comparingInt(Entry::rank).thenComparing(Entry::name);
    Kernel.time(() -> {
      List<Entry> sorted = new ArrayList<>(entries);
      sorted.sort(order);
      return sorted.get(sorted.size() / 3).name.hashCode();
    });
  }
}
