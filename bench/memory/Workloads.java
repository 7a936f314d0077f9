import java.util.SplittableRandom;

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

  /** Builds one tree, churns beside it, and asks for a full collection. */
  private static long liveTree(long liveBytes) {
    Node tree = Node.tree(liveBytes / Node.BYTES);
    long sum = churn(Math.max(2048 * MIB, 4 * liveBytes));
    System.gc();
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

  public static void main(String[] args) {
    long liveBytes = Long.parseLong(args[1]) * MIB;
    System.out.println(
        switch (args[0]) {
          case "short-lived" -> churn(4096 * MIB);
          case "live-tree" -> liveTree(liveBytes);
          case "mutated-cache" -> mutatedCache(liveBytes);
          default -> throw new IllegalArgumentException("no workload is named " + args[0]);
        });
  }
}
