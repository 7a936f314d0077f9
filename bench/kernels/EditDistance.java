/** Array loads and stores in a nested loop. */
public class EditDistance {
  static int distance(int[] a, int[] b) {
    int[] row = new int[b.length + 1];
    for (int j = 0; j <= b.length; j++) row[j] = j;
    for (int i = 1; i <= a.length; i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length; j++) {
        int replace = diagonal + (a[i - 1] == b[j - 1] ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length];
  }

  public static void main(String[] args) {
    java.util.Random random = new java.util.Random(1);
    int[] a = random.ints(700, 0, 4).toArray(), b = random.ints(700, 0, 4).toArray();
    Kernel.time(() -> distance(a, b));
  }
}
