/** Allocation: each insertion copies a path of a search tree, and most copies die young. */
public class PersistentTree {
  record Node(Node left, int key, Node right) {}

  static Node insert(Node tree, int key) {
    if (tree == null) return new Node(null, key, null);
    return key < tree.key
        ? new Node(insert(tree.left, key), tree.key, tree.right)
        : new Node(tree.left, tree.key, insert(tree.right, key));
  }

  static int height(Node tree) {
    return tree == null ? 0 : 1 + Math.max(height(tree.left), height(tree.right));
  }

  public static void main(String[] args) {
    int[] keys = new java.util.Random(1).ints(20_000).toArray();
    Kernel.time(() -> {
      Node tree = null;
      for (int key : keys) tree = insert(tree, key);
      return height(tree);
    });
  }
}
