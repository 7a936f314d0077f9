import java.util.function.IntSupplier;

/**
 * Times one call site. Takes its kind and the number of receiver classes that it meets, and prints
 * the least nanoseconds that a pass of the loop around it took.
 */
public final class CallSites {
  private static final int CALLS = 4096;
  private static final int ROUNDS = 100;
  private static final int BATCHES = 30;

  interface Step {
    int apply(int x);
  }

  // Each body is too long to be inlined as an accessor.
  abstract static class Base implements Step {
    final int applyFinal(int x) { return x + 1; }
  }
  static class A extends Base { public int apply(int x) { return x + 1; } }
  static class B extends Base { public int apply(int x) { return x + 2; } }
  static class C extends Base { public int apply(int x) { return x + 3; } }
  static class D extends Base { public int apply(int x) { return x + 4; } }
  static class E extends Base { public int apply(int x) { return x + 5; } }
  static class F extends Base { public int apply(int x) { return x + 6; } }

  static int applyStatic(int x) { return x + 1; }

  static int callStatic(Base[] receivers) {
    int x = 0;
    for (Base receiver : receivers) x = applyStatic(x);
    return x;
  }

  static int callFinal(Base[] receivers) {
    int x = 0;
    for (Base receiver : receivers) x = receiver.applyFinal(x);
    return x;
  }

  static int callVirtual(Base[] receivers) {
    int x = 0;
    for (Base receiver : receivers) x = receiver.apply(x);
    return x;
  }

  static int callInterface(Step[] receivers) {
    int x = 0;
    for (Step receiver : receivers) x = receiver.apply(x);
    return x;
  }

  public static void main(String[] args) {
    Base[] samples = {new A(), new B(), new C(), new D(), new E(), new F()};
    Base[] receivers = new Base[CALLS];
    for (int i = 0; i < CALLS; i++) receivers[i] = samples[i % Integer.parseInt(args[1])];
    IntSupplier round = switch (args[0]) {
      case "static" -> () -> callStatic(receivers);
      case "final" -> () -> callFinal(receivers);
      case "virtual" -> () -> callVirtual(receivers);
      case "interface" -> () -> callInterface(receivers);
      default -> throw new IllegalArgumentException(args[0]);
    };

    int expected = round.getAsInt();
    long least = Long.MAX_VALUE;
    for (int batch = 0; batch < BATCHES; batch++) {
      long start = System.nanoTime();
      for (int i = 0; i < ROUNDS; i++) {
        if (round.getAsInt() != expected) throw new AssertionError("the result changed");
      }
      least = Math.min(least, System.nanoTime() - start);
    }
    System.out.println((double) least / (ROUNDS * CALLS));
  }
}
