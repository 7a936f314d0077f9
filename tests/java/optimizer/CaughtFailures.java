// A check that often fails goes straight to its handler. Its exception is made only if it is read.
public class CaughtFailures {
  static final Object[][] ROWS = {null, {}, {"text"}, {7}, {0}};

  static int quotient(Object[] row) { return 70 / (Integer) row[0]; }

  // graph: unread
  // lacks: new-exception| throw
  static int unread() {
    int sum = 0;
    for (Object[] row : ROWS) {
      try {
        sum += quotient(row);
      } catch (NullPointerException | IndexOutOfBoundsException e) {
        sum += 100;
      } catch (ClassCastException | ArithmeticException e) {
        sum += 1000;
      }
    }
    return sum;
  }

  // graph: read
  // holds: new-exception
  static String read(int index) {
    try {
      return "" + quotient(ROWS[index]);
    } catch (RuntimeException e) {
      return e.getStackTrace()[0].getMethodName() + ": " + e.getMessage();
    }
  }

  static int passedOn(int index) {
    try {
      return quotient(ROWS[index]);
    } catch (ArithmeticException e) {
      return -1;
    }
  }

  public static void main(String[] args) {
    Hot hot = new Hot(CaughtFailures.class);
    for (int round = 0; round < 6; round++) hot.gives(2210, "unread");
    for (int round = 0; round < 2; round++) {
      hot.gives("quotient: Index 0 out of bounds for length 0", "read", 1);
      hot.gives("quotient: / by zero", "read", 4);
      hot.gives(-1, "passedOn", 4);
      hot.gives(NullPointerException.class, "passedOn", 0);
    }
  }
}
