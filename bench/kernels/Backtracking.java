/** Exceptions as control flow, thrown through a few frames. */
public class Backtracking {
  static final class DeadEnd extends RuntimeException {
    DeadEnd() { super(null, null, false, false); }
  }

  static int descend(int state, int depth) {
    if (state % 7 == 0) throw new DeadEnd();
    return depth == 0 ? state : descend(state * 5 + 1 & 0xffff, depth - 1) + 1;
  }

  public static void main(String[] args) {
    Kernel.time(() -> {
      long sum = 0;
      for (int start = 0; start < 20_000; start++) {
        try {
          sum += descend(start, 4);
        } catch (DeadEnd end) {
          sum--;
        }
      }
      return sum;
    });
  }
}
