// An operand keeps the value that it had when it was pushed, whatever happens before its use.
// expect-log: compiled Operands::changeLocals
public class Operands {
  static int counter;
  int field;
  long wide;
  Operands next;

  static int bump() { return ++counter; }

  static void changeLocals(int a, long b, double c, String d) {
    Check.equal(5 + 6 * 8, a++ + a++ * ++a);
    Check.equal(8 - 1 + 1, a - (a = 1) + a);
    a += a += a += 2;
    Check.equal(5, a);
    a = a++;
    Check.equal(5, a);
    Check.equal(10 * 3 + 3, b * (b = 3) + b--);
    Check.equal(1.5 - 6.0, c - (c *= 4));
    Check.equal("oldnew", d.concat(d = "new"));
    Check.equal(5 + 9, a + (b > 0 ? a = 9 : a));
    int[] array = {0, 0, 0}, first = array;
    int i = 0;
    array[i++] = array[i++] = i;
    array[i] = (array = new int[] {7})[i = 0];
    Check.equal(new int[] {2, 2, 7}, first);
  }

  static void changeMemory(Operands o, int[] array) {
    counter = o.field = array[0] = 1;
    o.wide = 1L << 40;
    Check.equal(1 + 2 * 2, counter + bump() * counter);
    Check.equal(1 - 5, o.field - (o.field = 5));
    Check.equal(1 + 3, array[0] + (array[0] += 2));
    Check.equal(2L << 40 | 1, o.wide++ + o.wide++);
    Operands first = o;
    o.next = o = new Operands();
    Check.that(first.next == o && o.next == null);
  }

  @SuppressWarnings("removal")
  static Integer fresh(int value) { return new Integer(value); }

  // More live values than either CPU has registers, of both kinds, across calls and allocations.
  static double deep(int a, double x) {
    return (a + 1) + (x * 2 - ((a + 3L) + (x * 4 - ((a + 5) + (x * 6 - ((a + 7L) + (x * 8 - ((a + 9)
        + (x * 10 - ((a + 11L) + (x * 12 - ((a + 13) + (x * 14 - ((a + 15L) + (x * 16 - ((a + 17)
        + (x * 18 - ((a + 19L) + (x * 20 - ((a + 21) + (x * 22 - ((a + 23L) + (x * 24 - ((a + 25)
        + (x * 26 - ((a + 27L) + (x * 28 - ((a + 29) + (x * 30 - ((a + 31L) + (x * 32 - ((a + 33)
        + (x * 34 - fresh(a / 1) - new int[a & 3].length)))))))))))))))))))))))))))))))));
  }

  static double deepModel(int a, double x) {
    double result = a + (a & 3);
    for (int k = 33; k > 0; k -= 2) result = a + k + x * (k + 1) - result;
    return result;
  }

  record Pair(Object left, Object right) {}

  // Objects that are allocated but not yet constructed wait on the stack, across a branch too.
  static Pair nested(int a) {
    return new Pair(fresh(a), new Pair(new int[] {a}, new Pair(a % 2 == 0 ? fresh(a + 1) : null,
        new Pair(new Object[] {fresh(a + 2), new long[a & 7]}, fresh(a + 3)))));
  }

  // Variables trade places, so the loop's back edge needs a cycle of moves.
  static long rotate(int rounds) {
    long a = 1, b = 2, c = 3;
    double x = 4, y = 5;
    for (int i = 0; i < rounds; i++) {
      long t = a; a = b; b = c; c = t;
      x = y + 0 * (y = x);
    }
    return (long) (a * 10000 + b * 1000 + c * 100 + x * 10 + y);
  }

  // Division and shifts want particular registers on x86-64.
  static int fixedRegisters(int a, int b, int c, int d) {
    return a + (b / c + (d % c + (a << d) + (c / c + (b >> b))) * (d >>> a % b)) - b;
  }

  public static void main(String[] args) {
    Check.hot(() -> {
      changeLocals(5, 10, 1.5, "old");
      changeMemory(new Operands(), new int[1]);
      Check.equal(deepModel(7, 0.25), deep(7, 0.25));
      Pair pair = nested(1000), second = (Pair) pair.right, third = (Pair) second.right, last = (Pair) third.right;
      Check.equal(new Object[] {1000, new int[] {1000}, 1001, new Object[] {1002, new long[0]}, 1003},
          new Object[] {pair.left, second.left, third.left, last.left, last.right});
      Check.equal(23154, rotate(7));
      Check.equal(1 + (20 / 3 + (5 % 3 + (1 << 5) + 1) * 2) - 20, fixedRegisters(1, 20, 3, 5));
    });
  }
}
