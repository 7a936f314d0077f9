// Runs the cases of tests/native/misuses.cpp that its arguments name, after the library's path.
public class Misuser {
  static int count;
  int number = 1;
  String text = "text";

  static void takes(long wide, double real, Object object) {}

  static void fail() { throw new IllegalStateException(); }

  int get() { return number; }

  static native Object run(String name, Misuser self, int[] ints, Object[] objects);

  public static void main(String[] args) {
    System.load(args[0]);
    for (int i = 1; i < args.length; i++) {
      System.out.println("case " + args[i]);
      run(args[i], new Misuser(), new int[] {1, 2, 3}, new Object[1]);
    }
  }
}
