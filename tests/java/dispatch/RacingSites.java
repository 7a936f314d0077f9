// Sites link, compile and widen while several threads run through them and collections move things.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import jdk.internal.org.objectweb.asm.Opcodes;

public class RacingSites implements Opcodes {
  static final int THREADS = 4, CLASSES = 7;

  public abstract static class Base implements IntSupplier {}

  static ToIntFunction<Base> newSite(int number) throws Exception {
    boolean virtual = number % 2 == 0;
    String owner = virtual ? "RacingSites$Base" : "java/util/function/IntSupplier";
    return new ClassBuilder("Site" + number, "java/lang/Object", "java/util/function/ToIntFunction")
        .method(ACC_PUBLIC, "applyAsInt", "(Ljava/lang/Object;)I", code -> {
          code.visitVarInsn(ALOAD, 1);
          code.visitTypeInsn(CHECKCAST, owner);
          code.visitMethodInsn(virtual ? INVOKEVIRTUAL : INVOKEINTERFACE, owner, "getAsInt", "()I", !virtual);
          code.visitInsn(IRETURN);
        }).instantiate();
  }

  public static void main(String[] args) throws Exception {
    Base[] receivers = new Base[CLASSES];
    for (int id = 0; id < CLASSES; id++) {
      receivers[id] = new ClassBuilder("Receiver" + id, "RacingSites$Base").constant(ACC_PUBLIC, "getAsInt", id).instantiate();
    }
    List<ToIntFunction<Base>> sites = new ArrayList<>();
    for (int i = 0; i < Check.scaled(100); i++) sites.add(newSite(i));

    CyclicBarrier together = new CyclicBarrier(THREADS);
    AtomicInteger numbers = new AtomicInteger(), wrong = new AtomicInteger();
    Check.inThreads(THREADS, () -> {
      int self = numbers.getAndIncrement();
      for (int i = 0; i < sites.size(); i++) {
        together.await();
        for (int call = 0; call < 3000; call++) {
          int width = Math.min(CLASSES, 1 + call / (10 + 5 * i)), id = (call + self) % width;
          if (sites.get(i).applyAsInt(receivers[id]) != id) wrong.incrementAndGet();
        }
        if (self == 0 && i % 25 == 1) System.gc();
      }
    });
    Check.equal(0, wrong.get());
  }
}
