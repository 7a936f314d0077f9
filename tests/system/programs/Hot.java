/** Gives each kind of event something to report. */
public class Hot {
  static int hashes(Object[] values) {
    int sum = 0;
    for (Object value : values) sum += value.hashCode();
    return sum;
  }

  public static void main(String[] args) {
    int sum = 0;
    for (int i = 0; i < 5000; i++) sum += hashes(new Object[] {1, i < 2500 ? (Object) 2 : (Object) 2L});
    System.gc();
    System.out.println(sum);
  }
}
