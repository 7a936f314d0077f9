// Members that are called often, and proxies, go through classes that the library generates.
import java.lang.reflect.*;
import java.util.Collection;
import java.util.Set;

public class GeneratedAccessors {
  static class Sample {
    static final long CONSTANT = 1L << 40;
    private volatile char letter = 'a';

    private Sample(int unused) {}
    public double scale(long a, float b) { return a * b; }
    static void fail() { throw new IllegalStateException("inside"); }
  }

  static void members() throws Exception {
    Constructor<?> constructor = Sample.class.getDeclaredConstructor(int.class);
    Method scale = Sample.class.getMethod("scale", long.class, float.class), fail = Sample.class.getDeclaredMethod("fail");
    Method size = Collection.class.getMethod("size");
    Field letter = Sample.class.getDeclaredField("letter"), constant = Sample.class.getDeclaredField("CONSTANT");
    Check.hot(() -> {
      Object sample = constructor.newInstance((short) 1);
      Check.equal(195.0, (double) scale.invoke(sample, 'A', 3));
      Check.equal(1, (int) size.invoke(Set.of(0)));
      letter.setChar(sample, '€');
      Check.equal('€', letter.getInt(sample));
      Check.equal(1L << 40, constant.getLong(null));
      Check.equal("inside", Check.fails(InvocationTargetException.class, () -> fail.invoke(null)).getCause().getMessage());
      Check.fails(IllegalArgumentException.class, () -> scale.invoke(sample, 1.0, 1f));
      Check.fails(IllegalArgumentException.class, () -> scale.invoke(sample));
      Check.fails(IllegalArgumentException.class, () -> scale.invoke("", 1, 1));
      Check.fails(NullPointerException.class, () -> size.invoke(null));
    });
    Check.fails(IllegalAccessException.class, () -> constant.set(null, 0L));
    Check.fails(InaccessibleObjectException.class, () -> String.class.getDeclaredField("hash").setAccessible(true));
    Check.fails(InstantiationException.class, () -> Number.class.getConstructor().newInstance());
  }

  static void proxies() {
    CharSequence proxy = (CharSequence) Proxy.newProxyInstance(null, new Class<?>[] {CharSequence.class},
        (self, method, arguments) -> arguments == null ? (Object) method.getName() : (char) (int) arguments[0]);
    Check.hot(() -> Check.that(proxy.charAt(66) == 'B' && proxy.toString().equals("toString")));
  }

  public static void main(String[] args) throws Exception {
    members();
    proxies();
  }
}
