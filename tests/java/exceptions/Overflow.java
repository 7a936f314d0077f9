// StackOverflowError can be caught any number of times, through any kind of frame.
// options: -Xss512k
import java.lang.reflect.InvocationTargetException;
import java.util.function.IntUnaryOperator;

public class Overflow {
  static int entered, left;

  static void bare() { bare(); }
  static double wide(long a, double b, Object c) { return a * b + wide(a + 1, b + 1, c) + c.hashCode(); }

  synchronized void locked() {
    entered++;
    try {
      locked();
    } finally {
      left++;
    }
  }

  static int catchesAtTheBottom() {
    try {
      return catchesAtTheBottom() + 1;
    } catch (StackOverflowError e) {
      return 0;
    }
  }

  public static void reflective() throws Throwable {
    try {
      Overflow.class.getMethod("reflective").invoke(null);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }

  static void checkAll() {
    StackOverflowError error = Check.fails(StackOverflowError.class, null, Overflow::bare);
    Check.equal(1024, error.getStackTrace().length);
    Check.equal("bare", error.getStackTrace()[0].getMethodName());
    Check.fails(StackOverflowError.class, () -> wide(1, 2, ""));
    Overflow self = new Overflow();
    Check.fails(StackOverflowError.class, self::locked);
    Check.that(entered == left && !Thread.holdsLock(self));
    Check.that(catchesAtTheBottom() > 1000);
    IntUnaryOperator[] lambda = new IntUnaryOperator[1];
    lambda[0] = n -> lambda[0].applyAsInt(n + 1);
    Check.fails(StackOverflowError.class, () -> lambda[0].applyAsInt(0));
  }

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 3; round++) checkAll();
    Check.inThreads(1, Overflow::checkAll);
    Check.fails(StackOverflowError.class, Overflow::reflective);

    int[] reached = new int[1];
    Thread roomy = new Thread(null, () -> reached[0] = depth(100_000), "roomy", 64 << 20);
    roomy.start();
    roomy.join();
    Check.equal(100_000, reached[0]);
  }
}
