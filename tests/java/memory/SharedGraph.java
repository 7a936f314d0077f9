// Threads replace parts of a tenured table with new objects of every size. All come zeroed, and
// keep their contents and hashes through the collections that this causes.
// options: -Xmx64m
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class SharedGraph {
  record Entry(int[] numbers, int hash) {
    static Entry of(int length) {
      int[] numbers = new int[length];
      Check.equal(0, numbers[0] | numbers[length / 2] | numbers[length - 1]);
      numbers[0] = numbers[length / 2] = numbers[length - 1] = numbers.hashCode();
      return new Entry(numbers, numbers.hashCode());
    }

    void check() {
      Check.equal(hash, numbers.hashCode());
      Check.equal(hash, numbers[0]);
      Check.equal(hash, numbers[numbers.length - 1]);
    }
  }

  public static void main(String[] args) throws Exception {
    AtomicReferenceArray<Entry> table = new AtomicReferenceArray<>(70_000);
    AtomicInteger seeds = new AtomicInteger();
    System.gc();
    Check.inThreads(4, () -> {
      Random random = new Random(seeds.incrementAndGet());
      for (int i = 0, count = Check.scaled(60_000); i < count; i++) {
        int length = i % 500 == 0 ? 100_000 : 1 + random.nextInt(200);
        Entry former = table.getAndSet(random.nextInt(7_000) * 10, Entry.of(length));
        if (former != null) former.check();
      }
    });
    System.gc();
    for (int i = 0; i < table.length(); i++) {
      if (table.get(i) != null) table.get(i).check();
    }
  }
}
