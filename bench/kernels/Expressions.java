import java.util.Random;

/** Megamorphic interface calls: a tree of closures is evaluated at many points. */
public class Expressions {
  interface Expression {
    long at(long x);
  }

  static Expression build(Random random, int depth) {
    if (depth == 0) {
      long constant = random.nextInt(100);
      return random.nextBoolean() ? x -> x : x -> constant;
    }
    Expression left = build(random, depth - 1), right = build(random, depth - 1);
    return switch (random.nextInt(4)) {
      case 0 -> x -> left.at(x) + right.at(x);
      case 1 -> x -> left.at(x) - right.at(x);
      case 2 -> x -> left.at(x) * right.at(x);
      default -> x -> left.at(x) ^ right.at(x);
    };
  }

  public static void main(String[] args) {
    Expression tree = build(new Random(1), 8);
    Kernel.time(() -> {
      long sum = 0;
      for (int x = 0; x < 1000; x++) sum += tree.at(x);
      return sum;
    });
  }
}
