// A handler that first runs after its method was optimized has the stack that its own frame leaves,
// not what was left where the StackOverflowError was thrown.
// options: -XX:-BackgroundCompilation
public class DeepCatch {
  static int descend(int depth, int limit) { return depth == limit ? 0 : descend(depth + 1, limit) + 1; }

  static int attempt(int limit) {
    try {
      return descend(0, limit);
    } catch (StackOverflowError e) {
      return -descend(0, 2000);
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) Check.equal(3, attempt(3));
    Check.equal(-2000, attempt(-1));
    Check.equal(-2000, attempt(-1));
  }
}
