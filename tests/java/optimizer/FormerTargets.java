// Optimized code holds the target of a call site. Once the site has another, the object can die.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;

public class FormerTargets {
  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(Object.class, null));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();
  static volatile Object sink;

  static Object call() throws Throwable {
    return (Object) INVOKER.invokeExact();
  }

  static WeakReference<Object> useOnce() throws Throwable {
    Object payload = new Object();
    SITE.setTarget(MethodHandles.constant(Object.class, payload));
    for (int i = Check.scaled(200_000); i > 0; i--) sink = call();
    Check.same(payload, sink);
    return new WeakReference<>(payload);
  }

  public static void main(String[] args) throws Throwable {
    WeakReference<Object> former = useOnce();
    useOnce();
    Check.collected(former);
  }
}
