// A frame is deoptimized even when interpreted callers have filled the stack, so its handlers run.
// options: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,FullStack::dive
public class FullStack {
  static int entered, left;

  static long work(boolean isRare) {
    long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12;
    entered++;
    try {
      return isRare ? a + b + c + d + e + f + g + h + i + j + k + l : 0;
    } finally {
      left++;
    }
  }

  static void dive() {
    try {
      dive();
    } catch (StackOverflowError full) {
      work(true);
    }
  }

  public static void main(String[] args) {
    new Hot(FullStack.class).gives(0L, "work", false);
    dive();
    Check.equal(entered, left);
  }
}
