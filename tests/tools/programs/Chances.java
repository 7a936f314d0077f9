// Gives the optimizer chances that it takes and ones that it must miss. Tests name these lines.
public class Chances {
  record Pair(int left, int right) {}

  static Pair kept;

  static int work(int[] values, int[] order) {
    Pair local = new Pair(values[0], 1);
    Pair shared = new Pair(local.left, 2);
    int sum = local.right;
    kept = shared;
    for (int i = 0; i < order.length; i++) sum += values[i];
    for (int index : order) sum += values[index];
    return sum;
  }

  public static void main(String[] args) {
    int[] values = new int[600], order = new int[500];
    for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; ) work(values, order);
  }
}
