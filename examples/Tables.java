/** Classes with something in every kind of dispatch table, and no main method. */
public class Tables {
  interface Named {
    String name();

    default String greeting() { return "I am " + name(); }
  }

  abstract static class Vehicle implements Named {
    int wheels;
    Object owner;

    abstract int speed();

    void stop() {}

    public String name() { return "a vehicle"; }
  }

  static class Bicycle extends Vehicle {
    boolean hasBell;

    @Override int speed() { return gear() * 5; }

    void ring() {}

    final void park() {}

    private int gear() { return 3; }

    static Bicycle borrow() { return new Bicycle(); }
  }
}
