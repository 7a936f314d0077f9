import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

/** The collector's workloads. Usage: Workloads NAME LIVE_MIB. Prints a checksum. */
final class Workloads {
  private static final long MIB = 1 << 20;

  /** Takes 24 bytes on every machine compared. */
  private static final class Node {
    static final int BYTES = 24;

    final Node left;
    final Node right;
    final int value;

    Node(Node left, Node right, int value) {
      this.left = left;
      this.right = right;
      this.value = value;
    }

    static Node tree(long nodes) {
      if (nodes == 0) return null;
      return new Node(tree(nodes / 2), tree((nodes - 1) / 2), (int) nodes);
    }

    static long sum(Node node) {
      return node == null ? 0 : node.value + sum(node.left) + sum(node.right);
    }
  }

  private record Entry(int key, String name, long[] values) {
    static final int BYTES = 128;

    static Entry of(int key) {
      return new Entry(key, Integer.toString(key), new long[5]);
    }
  }

  private Workloads() {}

  /** Allocates small trees that die at once. */
  private static long churn(long bytes) {
    final int nodes = 1000;
    long sum = 0;
    for (long done = 0; done < bytes; done += nodes * Node.BYTES) sum += Node.sum(Node.tree(nodes));
    return sum;
  }

  /** Builds one tree, and churns beside it. */
  private static long liveTree(long liveBytes) {
    Node tree = Node.tree(liveBytes / Node.BYTES);
    long sum = churn(Math.max(2048 * MIB, 4 * liveBytes));
    return sum + Node.sum(tree);
  }

  /** Fills a table, then serves requests, each of which replaces a random entry. */
  private static long mutatedCache(long liveBytes) {
    Entry[] table = new Entry[(int) (liveBytes / Entry.BYTES)];
    for (int key = 0; key < table.length; key++) table[key] = Entry.of(key);
    SplittableRandom random = new SplittableRandom(1);
    long sum = 0;
    for (int request = 0; request < 3_000_000; request++) {
      int key = random.nextInt(table.length);
      sum += table[key].name.length() + Node.sum(Node.tree(30));
      table[key] = Entry.of(key);
    }
    return sum;
  }

  /** Keeps the newest entries in a queue, so each lives long enough to be promoted. */
  private static long queue(long liveBytes) {
    ArrayDeque<Entry> entries = new ArrayDeque<>();
    long sum = 0;
    for (int key = 0; key < 3 * liveBytes / Entry.BYTES; key++) {
      entries.add(Entry.of(key));
      if (entries.size() > liveBytes / Entry.BYTES) sum += entries.remove().name.length();
      sum += Node.sum(Node.tree(10));
    }
    return sum;
  }

  public static class Plugin implements IntUnaryOperator {
    @Override
    public int applyAsInt(int value) {
      return String.valueOf(value).length();
    }
  }

  private static int sleepAt(int depth) {
    if (depth > 0) return sleepAt(depth - 1) + 1;
    for (; ; ) LockSupport.park();
  }

  /** The cache, beside 2,000 sleeping threads and 20,000 classes, with as many that die. */
  private static long crowded(long liveBytes) throws Exception {
    for (int i = 0; i < 2_000; i++) {
      Thread sleeper = new Thread(() -> sleepAt(50));
      sleeper.setDaemon(true);
      sleeper.start();
    }
    byte[] file = Workloads.class.getResourceAsStream("Workloads$Plugin.class").readAllBytes();
    long sum = 0;
    for (int i = 0; i < 40_000; i++) {
      ClassOption[] options = i % 2 == 0 ? new ClassOption[] {ClassOption.STRONG} : new ClassOption[0];
      Class<?> type = MethodHandles.lookup().defineHiddenClass(file, true, options).lookupClass();
      sum += ((IntUnaryOperator) type.getConstructor().newInstance()).applyAsInt(i);
    }
    return sum + mutatedCache(liveBytes);
  }

  public static void main(String[] args) throws Exception {
    long liveBytes = Long.parseLong(args[1]) * MIB;
    System.out.println(
        switch (args[0]) {
          case "short-lived" -> churn(4096 * MIB);
          case "live-tree" -> liveTree(liveBytes);
          case "mutated-cache" -> mutatedCache(liveBytes);
          case "queue" -> queue(liveBytes);
          case "crowded" -> crowded(liveBytes);
          default -> throw new IllegalArgumentException("no workload is named " + args[0]);
        });
  }
}
