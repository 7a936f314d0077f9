import java.util.EnumSet;

/** Has the library ask an enum for its constants, which it does by reflection. */
public class Seasons {
  enum Season { SPRING, SUMMER, AUTUMN }

  public static void main(String[] args) {
    System.out.println(EnumSet.complementOf(EnumSet.of(Season.SUMMER)));
  }
}
