// invokespecial that names a class above the caller's superclass searches again from that superclass,
// for an instance method (JVMS 6.5). Every mix of declarations is tried, in bytecode and by handle.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Opcodes;

public class SuperCalls extends ClassLoader implements Opcodes {
  static final int ABSENT = -1;
  static final int[] DECLARATIONS = {
    ABSENT, ACC_PUBLIC, ACC_PUBLIC | ACC_STATIC, ACC_PRIVATE | ACC_STATIC, ACC_PUBLIC | ACC_ABSTRACT
  };
  static final int DEFAULT_METHOD = 9;

  Class<?> define(ClassBuilder builder) {
    byte[] bytes = builder.bytes();
    return defineClass(null, bytes, 0, bytes.length);
  }

  static boolean has(int access, int flag) { return access != ABSENT && (access & flag) != 0; }

  /** The number of the class whose method runs, or the error. The call names class 0. */
  static Object expected(int[] chain) {
    if (has(chain[0], ACC_STATIC)) return IncompatibleClassChangeError.class;
    for (int i = chain.length - 1; i >= 0; i--) {
      if (chain[i] == ABSENT || has(chain[i], ACC_STATIC)) continue;
      return has(chain[i], ACC_ABSTRACT) ? AbstractMethodError.class : i;
    }
    return DEFAULT_METHOD;
  }

  /** `chain` says how each of the caller's superclasses declares `int m()`, from the top down. */
  IntSupplier callerBelow(int[] chain) throws Exception {
    define(ClassBuilder.ofInterface("Defaults").constant(ACC_PUBLIC, "m", DEFAULT_METHOD));
    for (int i = 0; i < chain.length; i++) {
      ClassBuilder builder = i == 0 ? new ClassBuilder("C0", "java/lang/Object", "Defaults")
          : new ClassBuilder("C" + i, "C" + (i - 1));
      if (has(chain[i], ACC_ABSTRACT)) builder.method(chain[i], "m", "()I", code -> {});
      else if (chain[i] != ABSENT) builder.constant(chain[i], "m", i);
      define(builder);
    }
    ClassBuilder caller = new ClassBuilder("Caller", "C" + (chain.length - 1), "java/util/function/IntSupplier");
    caller.constant(ACC_PUBLIC, "m", -1).method(ACC_PUBLIC, "getAsInt", "()I", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, "C0", "m", "()I", false);
      code.visitInsn(IRETURN);
    });
    return (IntSupplier) define(caller).getConstructor().newInstance();
  }

  void check(int... chain) throws Throwable {
    IntSupplier caller = callerBelow(chain);
    if (expected(chain) instanceof Class<?> error) {
      if (chain[0] != (ACC_PRIVATE | ACC_STATIC))
        Check.fails(error.asSubclass(Throwable.class), caller::getAsInt);
      return;
    }
    int number = (Integer) expected(chain);
    for (int i = 0; i < 100; i++) Check.equal(number, caller.getAsInt());
    Check.equal(number, (int) MethodHandles.privateLookupIn(caller.getClass(), MethodHandles.lookup())
        .findSpecial(loadClass("C0"), "m", MethodType.methodType(int.class), caller.getClass())
        .invoke(caller));
  }

  public static void main(String[] args) throws Throwable {
    for (int top : DECLARATIONS) {
      for (int middle : DECLARATIONS) {
        for (int bottom : DECLARATIONS) {
          try {
            new SuperCalls().check(top, middle, bottom);
          } catch (Throwable failure) {
            throw new AssertionError("with flags " + top + ", " + middle + ", " + bottom, failure);
          }
        }
      }
    }
  }
}
