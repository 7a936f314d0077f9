/** Each small method does one thing that the memory model has a rule for. */
public class Ordered {
  static class Frozen {
    final int value;

    Frozen(int value) { this.value = value; }
  }

  static volatile Object shared;
  volatile int flag;
  int plain;

  int loadVolatile() { return flag; }

  void storeVolatile(int value) { flag = value; }

  static void publish(Object value) { shared = value; }

  void addPlainly(int value) { plain += value; }

  static Object newInstance() { return new StringBuilder(); }

  static int[] newArray(int length) { return new int[length]; }

  synchronized void storeLocked(int value) { plain = value; }

  public static void main(String[] args) {
    Ordered ordered = new Ordered();
    for (int i = 0; i < 300; i++) {
      ordered.storeVolatile(ordered.loadVolatile() + 1);
      ordered.addPlainly(i);
      ordered.storeLocked(i);
      publish(newInstance());
      publish(newArray(i));
      publish(new Frozen(i));
    }
  }
}
