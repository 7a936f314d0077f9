/** Double dispatch: one call chooses by the node, and a second by the visitor. */
public class Visitors {
  interface Node {
    int accept(Visitor visitor);
  }

  interface Visitor {
    int visit(Leaf leaf);

    int visit(Pair pair);
  }

  record Leaf(int value) implements Node {
    public int accept(Visitor visitor) { return visitor.visit(this); }
  }

  record Pair(Node left, Node right) implements Node {
    public int accept(Visitor visitor) { return visitor.visit(this); }
  }

  static class Sum implements Visitor {
    public int visit(Leaf leaf) { return leaf.value; }

    public int visit(Pair pair) { return apply(this, pair.left) + apply(this, pair.right); }
  }

  static class Depth implements Visitor {
    public int visit(Leaf leaf) { return 1; }

    public int visit(Pair pair) { return 1 + Math.max(apply(this, pair.left), apply(this, pair.right)); }
  }

  static int apply(Visitor visitor, Node node) {
    return node.accept(visitor);
  }

  public static void main(String[] args) {
    Node tree = new Pair(new Leaf(1), new Pair(new Leaf(2), new Leaf(3)));
    int total = 0;
    for (int i = 0; i < 100; i++) total += apply(new Sum(), tree) + apply(new Depth(), tree);
    System.out.println(total);
  }
}
