// Corners of linking that javac never writes.
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.function.*;
import jdk.internal.org.objectweb.asm.*;

public class OddLinkage {
  public interface Sized {
    int size();
  }

  public abstract static class Base implements Sized {}

  static class Broken {
    static int value = explode();
  }

  static int explode() { throw new IllegalStateException("first"); }

  static void laterFailuresShowTheFirst() {
    Check.fails(ExceptionInInitializerError.class, () -> Broken.value++);
    Throwable cause = Check.fails(NoClassDefFoundError.class, () -> Broken.value++).getCause();
    Check.that(cause.getMessage().contains("IllegalStateException: first"));
    Check.equal("explode", cause.getStackTrace()[0].getMethodName());
  }

  static void onlyInvokeinterfaceNeedsAPublicMethod() throws Exception {
    Base hidden = new ClassBuilder("Hidden", "OddLinkage$Base").constant(ACC_PROTECTED, "size", 7).instantiate();
    Check.hot(() -> Check.equal(7, hidden.size()));
    Check.fails(IllegalAccessError.class, () -> ((Sized) hidden).size());
  }

  static void circularNestingIsIgnored() throws Exception {
    Class<?> last = null;
    for (String name : new String[] {"Egg", "Hen"}) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(V11, ACC_SUPER, name, null, "java/lang/Object", null);
      writer.visitInnerClass("Egg", "Hen", "Egg", ACC_STATIC);
      writer.visitInnerClass("Hen", "Egg", "Hen", ACC_STATIC);
      last = MethodHandles.lookup().defineClass(writer.toByteArray());
    }
    Check.same(null, last.getDeclaringClass());
    Check.equal("Hen", last.getCanonicalName());
  }

  static class Child extends ClassLoader {
    Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
  }

  static void aClassCannotExtendItsParentsNamesake() {
    byte[] bytes = new ClassBuilder("OddLinkage", "OddLinkage").bytes();
    Check.fails(ClassCircularityError.class, () -> new Child().define(bytes));
  }

  // Two subroutines share their last instruction, which one reaches with an operand left.
  static void subroutinesKeepOneStackHeight() {
    Label subroutine = new Label(), second = new Label(), end = new Label();
    byte[] bytes = new ClassBuilder(V1_4, ACC_PUBLIC, "Uneven", "java/lang/Object")
        .method(ACC_STATIC, "run", "(I)V", code -> {
          code.visitVarInsn(ILOAD, 0);
          code.visitJumpInsn(IFEQ, second);
          code.visitJumpInsn(JSR, subroutine);
          code.visitInsn(RETURN);
          code.visitLabel(second);
          Label other = new Label();
          code.visitJumpInsn(JSR, other);
          code.visitInsn(RETURN);
          code.visitLabel(subroutine);
          code.visitJumpInsn(GOTO, end);
          code.visitLabel(other);
          code.visitInsn(POP);
          code.visitLabel(end);
          code.visitInsn(RETURN);
        }).bytes();
    Check.fails(VerifyError.class, () -> new Child().define(bytes).getConstructor().newInstance());
  }

  static int bootstraps;

  public static Object make(MethodHandles.Lookup lookup, String name, Class<?> type, Object argument) {
    bootstraps++;
    if (name.equals("thrower")) throw new IllegalStateException("no constant");
    return name.equals("nothing") ? null : name + argument;
  }

  static ConstantDynamic constant(String name, String descriptor, Object argument) {
    String signature = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;"
        + "Ljava/lang/Object;)Ljava/lang/Object;";
    Handle make = new Handle(H_INVOKESTATIC, "OddLinkage", "make", signature, false);
    return new ConstantDynamic(name, descriptor, make, argument);
  }

  static Supplier<Object> loaderOf(ConstantDynamic constant) throws Exception {
    return new ClassBuilder("Loads" + constant.getName(), "java/lang/Object", "java/util/function/Supplier")
        .method(ACC_PUBLIC, "get", "()Ljava/lang/Object;", code -> {
          code.visitLdcInsn(constant);
          code.visitInsn(ARETURN);
        }).instantiate();
  }

  static void dynamicConstantsResolveOnce() throws Exception {
    String string = "Ljava/lang/String;";
    Supplier<Object> nested = loaderOf(constant("outer", string, constant("inner", string, 1)));
    Supplier<Object> nothing = loaderOf(constant("nothing", string, 0));
    Supplier<Object> thrower = loaderOf(constant("thrower", string, 0));
    Supplier<Object> mistyped = loaderOf(constant("mistyped", "Ljava/lang/Integer;", 0));
    Object first = nested.get();
    Check.equal("outerinner1", first);
    Check.hot(() -> {
      Check.same(first, nested.get());
      Check.same(null, nothing.get());
    });
    Throwable cause = Check.fails(BootstrapMethodError.class, thrower::get).getCause();
    Check.equal("no constant", cause.getMessage());
    Check.fails(BootstrapMethodError.class, thrower::get);
    cause = Check.fails(BootstrapMethodError.class, mistyped::get).getCause();
    Check.same(ClassCastException.class, cause.getClass());
    Check.equal(5, bootstraps);
  }

  static void theLibraryRefusesAPrivateField() {
    Check.same(null, Check.fails(IllegalAccessException.class,
        () -> MethodHandles.lookup().findGetter(String.class, "hash", int.class)).getCause());
  }

  public static void main(String[] args) throws Exception {
    laterFailuresShowTheFirst();
    onlyInvokeinterfaceNeedsAPublicMethod();
    circularNestingIsIgnored();
    aClassCannotExtendItsParentsNamesake();
    subroutinesKeepOneStackHeight();
    dynamicConstantsResolveOnce();
    theLibraryRefusesAPrivateField();
  }
}
