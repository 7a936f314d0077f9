import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.IntStream;

/** Cases in which two threads work at once, mostly on the same data. */
final class Threads {
  private static final ExecutorService PARTNER = Executors.newSingleThreadExecutor();

  private Threads() {}

  interface Side {
    long work(boolean isPartner) throws Exception;
  }

  static long onBoth(Side side) throws Exception {
    Future<Long> theirs = PARTNER.submit(() -> side.work(true));
    return side.work(false) + theirs.get();
  }

  static final class SharedMonitor implements Cliffs.Case {
    long count;

    synchronized void add(int amount) { count += amount; }

    public long round() throws Exception {
      count = 0;
      return onBoth(isPartner -> {
        for (int i = 0; i < 50_000; i++) add(i);
        return 0;
      }) + count;
    }
  }

  static final class SharedLock implements Cliffs.Case {
    final ReentrantLock lock = new ReentrantLock();
    long count;

    public long round() throws Exception {
      count = 0;
      return onBoth(isPartner -> {
        for (int i = 0; i < 50_000; i++) {
          lock.lock();
          count += i;
          lock.unlock();
        }
        return 0;
      }) + count;
    }
  }

  static final class SharedCounter implements Cliffs.Case {
    public long round() throws Exception {
      AtomicLong count = new AtomicLong();
      return onBoth(isPartner -> {
        for (int i = 0; i < 50_000; i++) count.addAndGet(i);
        return 0;
      }) + count.get();
    }
  }

  static final class OptimisticReads implements Cliffs.Case {
    final StampedLock lock = new StampedLock();
    int x, y;

    public long round() throws Exception {
      return onBoth(isPartner -> {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
          long stamp = lock.tryOptimisticRead();
          int both = x + y;
          sum += lock.validate(stamp) ? both + i : 0;
        }
        return sum;
      });
    }
  }

  static final class SharedMaps implements Cliffs.Case {
    final int[] keys = Cliffs.numbers(5000, 3000);

    public long round() throws Exception {
      Map<Integer, Integer> hashed = new ConcurrentHashMap<>(), sorted = new ConcurrentSkipListMap<>();
      return onBoth(isPartner -> {
        for (int key : keys) sorted.put(key, hashed.merge(key, 1, Integer::sum));
        return 0;
      }) + hashed.size() + sorted.size();
    }
  }

  static final class SharedQueue implements Cliffs.Case {
    public long round() throws Exception {
      Queue<Integer> queue = new ConcurrentLinkedQueue<>();
      return onBoth(isPartner -> {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
          queue.add(i);
          sum += queue.remove();
        }
        return sum;
      });
    }
  }

  static final class BoundedBuffer implements Cliffs.Case {
    public long round() throws Exception {
      BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(256);
      return onBoth(isPartner -> {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
          if (isPartner) queue.put(i); else sum += queue.take();
        }
        return sum;
      });
    }
  }

  static final class TakingTurns implements Cliffs.Case {
    boolean isPartnersTurn;

    public long round() throws Exception {
      return onBoth(isPartner -> {
        for (int i = 0; i < 200; i++) {
          synchronized (this) {
            while (isPartnersTurn != isPartner) wait();
            isPartnersTurn = !isPartner;
            notifyAll();
          }
        }
        return 1;
      });
    }
  }

  static final class BothAllocating implements Cliffs.Case {
    public long round() throws Exception {
      return onBoth(isPartner -> {
        int[][] recent = new int[64][];
        for (int i = 0; i < 100_000; i++) recent[i & 63] = new int[i & 15];
        return recent[9].length;
      });
    }
  }

  static final class BothInterning implements Cliffs.Case {
    final String[] words = Cliffs.words(10_000);

    public long round() throws Exception {
      return onBoth(isPartner -> Arrays.stream(words).mapToLong(word -> word.intern().length()).sum());
    }
  }

  static final class ParallelStreams implements Cliffs.Case {
    public long round() {
      return IntStream.range(0, 100_000).parallel().filter(i -> i % 3 != 0).mapToLong(i -> (long) i * i).sum();
    }
  }

  static final class ShortThreads implements Cliffs.Case {
    public long round() throws InterruptedException {
      AtomicLong count = new AtomicLong();
      for (int i = 0; i < 20; i++) {
        Thread thread = new Thread(count::incrementAndGet);
        thread.start();
        thread.join();
      }
      return count.get();
    }
  }
}
