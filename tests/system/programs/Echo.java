/** Prints each argument in brackets, then the property `greeting` if it is set. */
public class Echo {
  public static void main(String[] args) {
    for (String argument : args) {
      System.out.append('[').append(argument).append(']');
    }
    System.out.println(System.getProperty("greeting", ""));
  }
}
