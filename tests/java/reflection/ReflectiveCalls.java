// Method.invoke converts, dispatches and fails alike on every JDK, hot or not, and lets classes unload.
// options: -XX:SoftRefLRUPolicyMSPerMB=0
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

public class ReflectiveCalls {
  interface Named {
    default String name() { return secret(); }
    private String secret() { return "secret"; }
    static char initial() { return 'n'; }
  }

  static class Plain implements Named {}
  static class Special extends Plain { @Override public String name() { return "special"; } }
  static class Broken {
    static { if (true) throw new IllegalStateException(); }
    static void touch() {}
  }

  static String join(boolean z, byte b, char c, short s, int i, long j, float f, double d, Named named, int[] array) {
    return "" + z + b + c + s + i + j + f + d + (named == null ? null : named.name()) + array.length;
  }
  static void cast(Object value) { Check.equal("", (String) value); }
  static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

  static Method find(Class<?> holder, String name) {
    return List.of(holder.getDeclaredMethods()).stream().filter(each -> each.getName().equals(name)).findFirst().get();
  }

  public static void main(String[] args) throws Throwable {
    Method join = find(ReflectiveCalls.class, "join"), cast = find(ReflectiveCalls.class, "cast");
    Method name = find(Named.class, "name"), secret = find(Named.class, "secret"), initial = find(Named.class, "initial");
    Method caller = find(ReflectiveCalls.class, "caller"), forName = Class.class.getMethod("forName", String.class);
    byte one = 1;
    Check.hot(() -> {
      Check.equal("true1c19711.01.0special2", join.invoke(null, true, one, 'c', one, 'a', 1, 1L, 1f, new Special(), new int[2]));
      Check.equal("secret", name.invoke(new Plain()));
      Check.equal("special", name.invoke(new Special()));
      Check.equal("secret", secret.invoke(new Special()));
      Check.equal((Object) 'n', initial.invoke("ignored"));
      Check.same(null, cast.invoke(null, ""));
      Check.same(ReflectiveCalls.class, caller.invoke(null));
      Check.same(Plain.class, forName.invoke(null, "ReflectiveCalls$Plain"));
    });
    Object[] good = {true, one, 'c', one, 1, 1, 1, 1, null, new int[0]};
    for (int i = 0; i < good.length; i++) {
      Object[] bad = good.clone();
      bad[i] = i < 7 ? (Object) 1.0 : "text";
      Check.fails(IllegalArgumentException.class, () -> join.invoke(null, bad));
      bad[i] = null;
      if (i < 8) Check.fails(IllegalArgumentException.class, () -> join.invoke(null, bad));
    }
    Check.fails(IllegalArgumentException.class, () -> name.invoke("text"));
    Check.fails(IllegalArgumentException.class, () -> cast.invoke(null));
    Check.same(ClassCastException.class, Check.fails(InvocationTargetException.class, () -> cast.invoke(null, 1)).getCause().getClass());
    Check.fails(ExceptionInInitializerError.class, () -> find(Broken.class, "touch").invoke(null));
    Check.collected(callIntoDroppedLoader());
  }

  static WeakReference<Class<?>> callIntoDroppedLoader() throws Exception {
    byte[] bytes = ReflectiveCalls.class.getResourceAsStream("ReflectiveCalls$Dropped.class").readAllBytes();
    Class<?> type = java.lang.invoke.MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    Object instance = type.getConstructor().newInstance();
    Method size = type.getMethod("size", String.class);
    Check.hot(() -> Check.equal((Object) 4L, size.invoke(instance, "text")));
    return new WeakReference<>(type);
  }

  public static class Dropped {
    public long size(String text) { return text.length(); }
  }
}
