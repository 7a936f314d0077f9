import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Calls a static method until -XX:+EagerOptimizer has optimized it. The call is reflective, so that
 * the method is compiled by itself and not as part of its caller.
 */
public final class Hot {
  private static final int CALLS = Check.scaled(400);

  private final Class<?> holder;

  public Hot(Class<?> holder) { this.holder = holder; }

  /** Every call must give `expected`: its result, or the class of what it throws. */
  public void gives(Object expected, String name, Object... arguments) { repeat(CALLS, expected, name, arguments); }

  public void givesOnce(Object expected, String name, Object... arguments) { repeat(1, expected, name, arguments); }

  private void repeat(int calls, Object expected, String name, Object[] arguments) {
    Method method = null;
    for (Method declared : holder.getDeclaredMethods()) {
      if (declared.getName().equals(name)) method = declared;
    }
    for (int call = 0; call < calls; call++) {
      try {
        Check.equal(expected, method.invoke(null, arguments));
      } catch (InvocationTargetException wrapper) {
        if (wrapper.getCause().getClass() != expected) throw new AssertionError(name, wrapper.getCause());
      } catch (IllegalAccessException | AssertionError failure) {
        throw new AssertionError("in call " + call + " of " + name + Arrays.deepToString(arguments), failure);
      }
    }
  }
}
