/** javac chooses among overloads by the declared type. The VM chooses among overrides by the object. */
public class Overloads {
  static class Animal {
    String sound() { return "..."; }
  }

  static class Dog extends Animal {
    @Override String sound() { return "woof"; }
  }

  static String kind(Animal animal) { return "an animal"; }

  static String kind(Dog dog) { return "a dog"; }

  static String describe(Animal pet) {
    return kind(pet) + " says " + pet.sound();
  }

  public static void main(String[] args) {
    String description = null;
    for (int i = 0; i < 50; i++) description = describe(new Dog());
    System.out.println(description);
  }
}
