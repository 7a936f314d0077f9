// Exceptions find the right handler, run each finally block once, and release monitors.
// expect-log: compiled Unwinding::nested
public class Unwinding {
  static class Mild extends RuntimeException {}
  static class Milder extends Mild {}

  static StringBuilder path;
  static int[] none;

  static int cause(int kind) {
    return switch (kind) {
      case 1 -> throw new Mild();
      case 2 -> throw new Milder();
      case 3 -> 1 / (kind - 3);
      case 4 -> none[0];
      case 5 -> throw new Error();
      case 6 -> throw null;
      case 7 -> (int) (1L % (kind - 7L));
      default -> 0;
    };
  }

  static int nested(int kind) {
    int progress = 0;
    try {
      try {
        progress = 1;
        cause(kind);
        return progress = 2;
      } catch (Milder e) {
        path.append("milder ");
        progress = 3;
        throw new Mild();
      } catch (ArithmeticException | NullPointerException e) {
        path.append("implicit ");
        return progress;
      } finally {
        path.append("inner ");
        progress += 10;
      }
    } catch (Mild e) {
      path.append("mild ");
      return progress;
    } finally {
      path.append("outer");
    }
  }

  static void checkNested(int kind, int result, String expectedPath) {
    path = new StringBuilder();
    Check.equal(result, nested(kind));
    Check.equal(expectedPath, path.toString());
  }

  // Each step may throw, and the handler sees all that came before it and nothing after.
  static double preciseState(int[] array, int divisor, Object text, int length) {
    long steps = 0;
    double weight = 0.5;
    try {
      steps++; weight *= 2;
      array[1] = 1;
      steps++; weight *= 2;
      array[0] /= divisor;
      steps++; weight *= 2;
      text = (String) text;
      steps++; weight *= 2;
      array = new int[length];
      steps++; weight *= 2;
    } catch (RuntimeException e) {
      return steps * 100 + weight;
    }
    return -steps;
  }

  static int finallyWins() {
    int sum = 0;
    for (int i = 0; i < 4; i++) {
      try {
        cause(i);
      } finally {
        sum += i;
        if (i < 3) continue;
        return sum;
      }
    }
    return -1;
  }

  synchronized void throughLocks(int depth, Object lock) {
    synchronized (lock) {
      if (depth == 0) cause(4);
      throughLocks(depth - 1, lock);
    }
  }

  static void resources() throws Exception {
    try (AutoCloseable first = () -> cause(1); AutoCloseable second = () -> cause(3)) {
      cause(2);
    }
  }

  public static void main(String[] args) {
    Unwinding self = new Unwinding();
    Check.hot(() -> {
      checkNested(0, 2, "inner outer");
      checkNested(1, 11, "inner mild outer");
      checkNested(2, 13, "milder inner mild outer");
      for (int kind : new int[] {3, 4, 6, 7}) checkNested(kind, 1, "implicit inner outer");
      Check.fails(Error.class, () -> nested(5));
      Check.equal(101.0, preciseState(null, 1, "", 0));
      Check.equal(101.0, preciseState(new int[1], 1, "", 0));
      Check.equal(202.0, preciseState(new int[2], 0, "", 0));
      Check.equal(304.0, preciseState(new int[2], 1, 1, 0));
      Check.equal(408.0, preciseState(new int[2], 1, "", -1));
      Check.equal(-5.0, preciseState(new int[2], 1, null, 0));
      Check.equal(6, finallyWins());
      Check.fails(NullPointerException.class, () -> self.throughLocks(12, args));
      Check.that(!Thread.holdsLock(self) && !Thread.holdsLock(args));
      Throwable[] suppressed = Check.fails(Milder.class, Unwinding::resources).getSuppressed();
      Check.that(suppressed[0].getMessage().equals("/ by zero") && suppressed[1] instanceof Mild);
    });
  }
}
