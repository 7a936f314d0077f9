// Optimized frames are suspended too, with their inlined methods and the objects that were removed
// from them. With one carrier, the two threads take turns only if neither is ever pinned.
// options: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
// expect-log: compiled OptimizedFrames::step.* tier=optimizer
import java.util.concurrent.SynchronousQueue;

public class OptimizedFrames {
  record Span(long start, double length) {}

  static final SynchronousQueue<Integer> CHANNEL = new SynchronousQueue<>();

  static int receive(int round) throws InterruptedException {
    return round % 16 == 0 ? CHANNEL.take() : round;
  }

  static long step(int round) throws InterruptedException {
    Span span = new Span((long) round << 32, round / 2.0);
    int[] counter = {1};
    int[] alias = counter;
    int received = receive(round);
    alias[0]++;
    return span.start() + (long) (2 * span.length()) + received + counter[0];
  }

  public static void main(String[] args) throws InterruptedException {
    int rounds = Check.scaled(Check.scaled(300_000));
    Thread.startVirtualThread(() -> Check.fails(InterruptedException.class, () -> {
      for (int round = 0; ; round += 16) CHANNEL.put(round);
    }));
    Virtual.run(1, () -> {
      for (int round = 0; round < rounds; round++) {
        Check.equal(((long) round << 32) + 2L * round + 2, step(round));
      }
    });
  }
}
