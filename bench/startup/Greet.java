/** Prints one line. */
final class Greet {
  public static void main(String[] args) {
    System.out.println("Good morning");
  }
}
