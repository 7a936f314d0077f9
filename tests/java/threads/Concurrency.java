// java.util.concurrent works, and System.exit ends it all.
// exit: 42
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

public class Concurrency {
  static void sharedStructures() throws Exception {
    int rounds = Check.scaled(5000), threads = 4;
    ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
    ConcurrentLinkedQueue<long[]> queue = new ConcurrentLinkedQueue<>();
    ReentrantLock lock = new ReentrantLock();
    AtomicLong atomic = new AtomicLong();
    long[] guarded = new long[1];
    Check.inThreads(threads, () -> {
      for (int i = 0; i < rounds; i++) {
        counts.merge(i, 1, Integer::sum);
        queue.add(new long[] {1L << 32});
        atomic.addAndGet(queue.remove()[0]);
        lock.lock();
        guarded[0]++;
        lock.unlock();
      }
    });
    Check.that(counts.size() == rounds && counts.values().stream().allMatch(count -> count == threads));
    Check.equal((long) rounds * threads << 32, atomic.get());
    Check.equal(rounds * threads, guarded[0]);
  }

  public static void main(String[] args) throws Exception {
    sharedStructures();
    Check.equal(50_005_000, LongStream.rangeClosed(1, 10_000).parallel().sum());
    ExecutorService pool = Executors.newFixedThreadPool(2);
    int status = CompletableFuture.supplyAsync(() -> 6, pool).thenApplyAsync(n -> n * 7, pool).get();
    pool.submit(() -> System.exit(status)).get();
  }
}
