// An object is weakly released, then finalized once, and only then a phantom.
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

public class Reachability implements Cloneable {
  static final Semaphore FINALIZED = new Semaphore(0);
  static volatile Reachability held;

  final int[] payload = {42};

  @Override
  @SuppressWarnings("deprecation")
  protected void finalize() {
    held = this;
    FINALIZED.release();
  }

  static void awaitFinalizer() throws InterruptedException {
    held = null;
    System.gc();
    Check.that(FINALIZED.tryAcquire(30, TimeUnit.SECONDS));
    Check.equal(42, held.payload[0]);
  }

  public static void main(String[] args) throws Exception {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    held = new Reachability();
    Reference<Object> weak = new WeakReference<>(held, queue);
    Reference<Object> phantom = new PhantomReference<>(held, queue);
    System.gc();
    Check.that(weak.refersTo(held));

    awaitFinalizer();
    Check.same(weak, queue.remove(30_000));
    Check.that(phantom.refersTo(held));

    // The original is not finalized again, but its clone is.
    held = (Reachability) held.clone();
    awaitFinalizer();
    Check.collected(phantom);
    Check.same(phantom, queue.remove(30_000));
    Check.equal(0, FINALIZED.availablePermits());
  }
}
