// The order of class initialization, and what remains of an initializer that failed.
import java.util.ArrayList;
import java.util.List;

public class Initialization {
  static final List<String> order = new ArrayList<>();

  static boolean note(String name) { return order.add(name); }

  interface Top { boolean NOTED = note("Top"); default void top() {} }
  interface Plain extends Top { boolean NOTED = note("Plain"); }
  interface Side { boolean NOTED = note("Side"); default void side() {} }
  static class Base { static { note("Base"); } }
  static class Derived extends Base implements Plain, Side { static { note("Derived"); } }

  static class Broken { static int value = Integer.parseInt("x"); }
  static class Heir extends Broken {}

  static class Slow {
    static int value;
    static {
      for (int i = 0; i < 1000; i++) {
        Thread.yield();
        value++;
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Check.equal(1, new Derived[1].length);
    Check.equal(List.of(), order);
    new Derived();
    Check.equal(List.of("Base", "Top", "Side", "Derived"), order);

    Throwable first = Check.fails(ExceptionInInitializerError.class, () -> new Heir());
    Check.same(NumberFormatException.class, first.getCause().getClass());
    Check.fails(NoClassDefFoundError.class, "Could not initialize class Initialization$Heir", () -> new Heir());
    Throwable later = Check.fails(NoClassDefFoundError.class, () -> Broken.value++);
    Check.equal("Exception java.lang.NumberFormatException: For input string: \"x\" [in thread \"main\"]",
        later.getCause().getMessage());

    Check.inThreads(4, () -> Check.equal(1000, Slow.value));
  }
}
