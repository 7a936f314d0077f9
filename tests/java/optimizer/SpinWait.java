// A loop that calls Thread.onSpinWait reads a plain field again in each turn.
public class SpinWait {
  static boolean isReleased;

  // graph: spin
  // holds: in-loop.* load field
  static int spin(int turns) {
    int turn = 0;
    for (; turn < turns && !isReleased; turn++) Thread.onSpinWait();
    return turn;
  }

  public static void main(String[] args) { new Hot(SpinWait.class).gives(20, "spin", 20); }
}
