// The VM remembers a loader's answers, so a loader that defines a class whenever it is asked works,
// whichever way the class is reached. Reflection's generated accessors are one of those ways.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

public class AskedOnce extends ClassLoader {
  public interface Part {}

  public static class Wheel implements Part {}

  public static class Cart {
    public Wheel spare;

    public Cart(Wheel[] wheels) {}

    public static Part fit(Wheel wheel) throws Exception {
      Supplier<Part> later = () -> wheel;
      MethodHandles.lookup().findGetter(Cart.class, "spare", Wheel.class);
      return later.get();
    }
  }

  final Set<String> asked = new HashSet<>();

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!asked.add(name)) throw new AssertionError("asked again for " + name);
    if (!name.startsWith("AskedOnce$")) return super.loadClass(name, resolve);
    try (var file = getResourceAsStream(name + ".class")) {
      byte[] bytes = file.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (java.io.IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  public static void main(String[] args) throws Throwable {
    AskedOnce loader = new AskedOnce();
    Class<?> cart = Class.forName("AskedOnce$Cart", true, loader);
    Class<?> wheel = Class.forName("AskedOnce$Wheel", true, loader);
    Class<?> part = Class.forName("AskedOnce$Part", true, loader);
    Class<?> wheels = Class.forName("[LAskedOnce$Wheel;", true, loader);
    var fit = cart.getMethod("fit", wheel);
    var newWheel = wheel.getConstructor();
    var newCart = cart.getConstructor(wheels);
    for (int i = 0; i < 40; i++) {
      Object one = newWheel.newInstance();
      Check.same(one, fit.invoke(null, one));
      Check.same(cart, newCart.newInstance(Array.newInstance(wheel, 1)).getClass());
    }
    MethodType type = MethodType.methodType(part, wheel);
    Check.same(null, MethodHandles.lookup().findStatic(cart, "fit", type).invoke(null));
    Check.that(part.isInstance(Proxy.newProxyInstance(loader, new Class<?>[] {part}, (p, m, a) -> null)));
  }
}
