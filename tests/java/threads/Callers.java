// Stack walks, traces and privileged actions see the same frames, with go-betweens left out.
// until: 21 (access control)
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.DomainCombiner;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.List;

@SuppressWarnings("removal")
public class Callers {
  static List<String> descend(int depth) {
    if (depth > 0) return descend(depth - 1);
    var walked = StackWalker.getInstance().walk(s -> s.map(f -> f.getMethodName()).toList());
    var traced = Arrays.stream(new Error().getStackTrace()).map(f -> f.getMethodName()).toList();
    Check.equal(traced, walked);
    return walked;
  }

  public static void main(String[] args) throws Exception {
    Check.equal(42, descend(40).size());

    var lookup = java.lang.invoke.MethodHandles.class.getMethod("lookup").invoke(null);
    Check.same(Callers.class, ((java.lang.invoke.MethodHandles.Lookup) lookup).lookupClass());

    DomainCombiner combiner = (current, assigned) -> current;
    var context = new AccessControlContext(AccessController.getContext(), combiner);
    PrivilegedAction<DomainCombiner> ask = () -> AccessController.getContext().getDomainCombiner();
    Check.hot(() -> Check.same(combiner, AccessController.doPrivileged(ask, context)));
    Check.same(null, ask.run());
  }
}
