/** A static method hides another. It does not override it. */
public class Hiding {
  static class Parent {
    static String family() { return "Parent"; }
  }

  static class Child extends Parent {
    static String family() { return "Child"; }
  }

  static String familyOf(Parent member) {
    return member.family();
  }

  public static void main(String[] args) {
    System.out.println(familyOf(new Child()));
  }
}
