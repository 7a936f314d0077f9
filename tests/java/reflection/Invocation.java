// Method.invoke and Constructor.newInstance select, convert and wrap as the language does.
// options: -Dsun.reflect.inflationThreshold=1000000
// until: 17 (later, the library words these errors)
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

public class Invocation {
  interface Greeter {
    default String greet() { return "default"; }
  }

  abstract static class Base implements Greeter {
    private String secret() { return "base"; }
    abstract int size();
  }

  static class Derived extends Base {
    final long value;
    Derived(long value) { this.value = 100 / value; }
    String secret() { return "derived"; }
    @Override int size() { return 7; }
    @Override public String greet() { return "override"; }
  }

  static String join(byte b, long j, Object text, double d, char c) {
    return b + " " + j + " " + text + " " + d + " " + c;
  }

  static byte negate(byte b) { return (byte) -b; }

  public static void main(String[] args) throws Throwable {
    Constructor<Derived> make = Derived.class.getDeclaredConstructor(long.class);
    Derived derived = make.newInstance((short) 4);
    Check.equal(25, derived.value);
    Check.same(ArithmeticException.class,
        Check.fails(InvocationTargetException.class, () -> make.newInstance(0)).getCause().getClass());
    Check.fails(InstantiationException.class, () -> Base.class.getDeclaredConstructor().newInstance());

    Method size = Base.class.getDeclaredMethod("size");
    Check.equal((Object) 7, size.invoke(derived));
    Check.equal("base", Base.class.getDeclaredMethod("secret").invoke(derived));
    Check.equal("override", Greeter.class.getMethod("greet").invoke(derived));
    Check.equal("default", Greeter.class.getMethod("greet").invoke(new Greeter() {}));
    Check.fails(NullPointerException.class, () -> size.invoke(null));
    Check.fails(IllegalArgumentException.class, "object is not an instance of declaring class",
        () -> size.invoke("text"));

    Method join = Invocation.class.getDeclaredMethod(
        "join", byte.class, long.class, Object.class, double.class, char.class);
    Check.equal("-1 97 null 3.0 z", join.invoke("ignored", (byte) -1, 'a', null, 3L, 'z'));
    Method negate = Invocation.class.getDeclaredMethod("negate", byte.class);
    Check.equal((Object) (byte) -5, negate.invoke(null, (byte) 5));
    Check.fails(IllegalArgumentException.class, "wrong number of arguments", () -> negate.invoke(null));
    Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> negate.invoke(null, 5));
    Check.fails(IllegalArgumentException.class, "argument type mismatch", () -> negate.invoke(null, "5"));
    Check.fails(IllegalArgumentException.class, () -> negate.invoke(null, (Object) null));
  }
}
