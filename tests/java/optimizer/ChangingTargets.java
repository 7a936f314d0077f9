// One loop goes on while its code is invalidated again and again. Each time leaves frames on the
// stack, so the optimizer must soon stop relying on the call site.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

public class ChangingTargets {
  static final MethodHandle[] TARGETS = {MethodHandles.constant(int.class, 0), MethodHandles.constant(int.class, 1)};
  static final MutableCallSite SITE = new MutableCallSite(TARGETS[0]);
  static final MethodHandle INVOKER = SITE.dynamicInvoker();

  // graph: main
  // deoptimizes: ([a-z-]+ ){0,30}[a-z-]+
  public static void main(String[] args) throws Throwable {
    int changes = Check.scaled(100), calls = Check.scaled(5000);
    long sum = 0;
    for (int change = 0; change < changes; change++) {
      SITE.setTarget(TARGETS[change % 2]);
      for (int call = 0; call < calls; call++) sum += (int) INVOKER.invokeExact();
    }
    Check.equal((long) changes / 2 * calls, sum);
  }
}
