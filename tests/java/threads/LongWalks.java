// A StackWalker notes frames in portions, also while its consumer has walks of its own under way.
import java.util.List;

public class LongWalks {
  static final StackWalker WALKER = StackWalker.getInstance();

  static void descend(int depth, Runnable action) {
    if (depth == 0) action.run();
    else descend(depth - 1, action);
  }

  static long descents(int nesting) {
    return WALKER.walk(
        frames ->
            frames
                .filter(frame -> frame.getMethodName().equals("descend"))
                .peek(frame -> Check.that(nesting == 0 || descents(nesting - 1) > 0))
                .count());
  }

  public static void main(String[] args) {
    for (int depth : new int[] {0, 12, 13, 14, 15, 16, 62, 63, 300}) {
      descend(depth, () -> Check.equal(depth + 1, descents(0)));
    }
    descend(20, () -> Check.equal(21, descents(1)));

    // The outer walk goes on from within an inner one.
    descend(
        70,
        () -> {
          List<StackWalker.StackFrame> all =
              WALKER.walk(outer -> WALKER.walk(inner -> outer.toList()));
          Check.equal(73, all.size());
          Check.equal("main", all.get(72).getMethodName());
        });
  }
}
