// User class loaders: identity, delegation, constraints, errors and hidden classes.
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Loaders implements Opcodes {
  static final String OBJECT = "java/lang/Object", SUPPLIER = "java/util/function/IntSupplier";

  /** Prefers its own classes to its parent's. */
  static class Loader extends ClassLoader {
    final Map<String, byte[]> classes = new HashMap<>();
    final List<String> defined = new ArrayList<>();

    Loader(ClassLoader parent) { super(parent); }
    Loader() { this(null); }

    Loader with(String name, ClassBuilder builder) {
      classes.put(name, builder.bytes());
      return this;
    }

    Class<?> define(String name) {
      defined.add(name);
      System.gc();
      return defineClass(name, classes.get(name), 0, classes.get(name).length);
    }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!classes.containsKey(name)) return super.loadClass(name, resolve);
      Class<?> known = findLoadedClass(name);
      return known != null ? known : define(name);
    }

    IntSupplier create(String name) throws ReflectiveOperationException {
      return (IntSupplier) loadClass(name).getConstructor().newInstance();
    }
  }

  static ClassBuilder supplier(String name, int value) {
    return new ClassBuilder(name, OBJECT, SUPPLIER).constant(ACC_PUBLIC, "getAsInt", value);
  }

  static ClassBuilder caller(String owner, String descriptor) {
    return new ClassBuilder("Caller", OBJECT, SUPPLIER).method(ACC_PUBLIC, "getAsInt", "()I", code -> {
      if (!descriptor.equals("()I")) code.visitInsn(ACONST_NULL);
      code.visitMethodInsn(INVOKESTATIC, owner, "get", descriptor, false);
      code.visitInsn(IRETURN);
    });
  }

  static void identity() throws Exception {
    Loader one = new Loader().with("Twin é", supplier("Twin é", 1)), two = new Loader().with("Twin é", supplier("Twin é", 2));
    IntSupplier first = one.create("Twin é"), second = two.create("Twin é");
    Check.hot(() -> Check.equal(12, 10 * first.getAsInt() + second.getAsInt()));
    Check.that(!first.getClass().isInstance(second));
    Check.same(first.getClass(), Class.forName("Twin é", true, new Loader(one)));
    Check.same(one, Class.forName("[[LTwin é;", false, one).getClassLoader());
    Check.same(one.getUnnamedModule(), first.getClass().getModule());
    Check.that(Check.fails(LinkageError.class, () -> one.define("Twin é")).getMessage().contains("duplicate class definition"));
  }

  static void laziness() throws Exception {
    Loader loader = new Loader().with("Caller", caller("Callee", "()I"));
    IntSupplier early = loader.create("Caller");
    Throwable error = Check.fails(NoClassDefFoundError.class, "Callee", early::getAsInt);
    Check.same(ClassNotFoundException.class, error.getCause().getClass());
    // A failed resolution stays failed (JVMS 5.4.3).
    loader.with("Callee", new ClassBuilder("Callee", OBJECT).constant(ACC_PUBLIC | ACC_STATIC, "get", 3));
    Check.fails(NoClassDefFoundError.class, "Callee", early::getAsInt);
    Check.equal(List.of("Caller"), loader.defined);
    Check.equal(3, new Loader(loader).with("Caller", caller("Callee", "()I")).create("Caller").getAsInt());
  }

  static void runtimePackages() throws Exception {
    Loader parent = new Loader().with("Callee", new ClassBuilder("Callee", OBJECT).constant(ACC_STATIC, "get", 3));
    Check.fails(IllegalAccessError.class, new Loader(parent).with("Caller", caller("Callee", "()I")).create("Caller")::getAsInt);
    Check.equal(3, parent.with("Caller", caller("Callee", "()I")).create("Caller").getAsInt());
  }

  static void constraints() throws Exception {
    ClassBuilder callee = new ClassBuilder("Callee", OBJECT).method(ACC_PUBLIC | ACC_STATIC, "get", "(LShared;)I", code -> {
      code.visitInsn(ICONST_0);
      code.visitInsn(IRETURN);
    });
    Loader parent = new Loader().with("Callee", callee).with("Shared", supplier("Shared", 1));
    Loader child = new Loader(parent).with("Caller", caller("Callee", "(LShared;)I")).with("Shared", supplier("Shared", 2));
    parent.loadClass("Shared");
    Check.equal(0, child.create("Caller").getAsInt());
    Check.that(Check.fails(LinkageError.class, () -> child.loadClass("Shared")).getMessage().contains("loader constraint violation"));
  }

  static void refuse(Class<? extends Throwable> error, ClassBuilder builder) {
    Check.fails(error, () -> new Loader().with("Bad", builder).with("Loop", new ClassBuilder("Loop", "Bad")).create("Bad"));
  }

  static void badClasses() {
    refuse(ClassCircularityError.class, new ClassBuilder("Bad", "Loop"));
    refuse(NoClassDefFoundError.class, new ClassBuilder("Bad", "Absent"));
    refuse(NoClassDefFoundError.class, new ClassBuilder("Other", OBJECT));
    refuse(IncompatibleClassChangeError.class, new ClassBuilder("Bad", SUPPLIER));
    refuse(IncompatibleClassChangeError.class, new ClassBuilder("Bad", OBJECT, "java/lang/Number"));
    refuse(IncompatibleClassChangeError.class, new ClassBuilder("Bad", "java/lang/String"));
    refuse(IncompatibleClassChangeError.class, new ClassBuilder("Bad", OBJECT, "java/lang/constant/ConstantDesc"));
    refuse(IllegalAccessError.class, new ClassBuilder("Bad", "java/util/AbstractList$Itr"));
    refuse(ClassFormatError.class, supplier("Bad", 1).field(0, "twice", "I").field(0, "twice", "I"));
    refuse(VerifyError.class, supplier("Bad", 1).method(0, "wrong", "()I", code -> code.visitInsn(RETURN)));
  }

  static void hiddenClasses() throws Exception {
    byte[] bytes = supplier("Hidden", 9).bytes();
    Class<?> first = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    Class<?> second = MethodHandles.lookup().defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
    Check.that(first != second && first.isHidden() && first.getName().startsWith("Hidden/0x"));
    Check.that(first.getNestHost() == first && second.getNestHost() == Loaders.class);
    Check.equal(9, ((IntSupplier) first.getConstructor().newInstance()).getAsInt());
    Check.fails(ClassNotFoundException.class, () -> Class.forName("Hidden"));
  }

  public static void main(String[] args) throws Exception {
    identity();
    laziness();
    runtimePackages();
    constraints();
    badClasses();
    hiddenClasses();
  }
}
