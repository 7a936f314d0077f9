// Classes that do not fit together are refused with the errors and messages that programs know.
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.org.objectweb.asm.Opcodes;

public class LinkageErrors implements Opcodes {
  static final String OBJECT = "java/lang/Object";

  static class Files extends ClassLoader {
    final Map<String, byte[]> files = new HashMap<>();

    Files(ClassLoader parent) { super(parent); }
    Files() { this(null); }

    Files with(String name, ClassBuilder builder) {
      files.put(name, builder.bytes());
      return this;
    }

    Files plain(String name, String superclass, String... interfaces) {
      return with(name, new ClassBuilder(name, superclass, interfaces));
    }

    /** Adds User, whose hashCode calls `int owner.name()` on a new `receiver`. */
    Files user(String receiver, int opcode, String owner, String name) {
      return with("User", new ClassBuilder("User", OBJECT).method(ACC_PUBLIC, "hashCode", "()I", code -> {
        code.visitTypeInsn(NEW, receiver);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, receiver, "<init>", "()V", false);
        code.visitMethodInsn(opcode, owner, name, "()I", opcode == INVOKEINTERFACE);
        code.visitInsn(IRETURN);
      }));
    }

    int run() throws Exception { return use("User").getConstructor().newInstance().hashCode(); }

    Class<?> use(String name) throws Exception { return Class.forName(name, true, this); }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] file = files.get(name.replace('.', '/'));
      return file == null ? super.loadClass(name, resolve) : defineClass(name, file, 0, file.length);
    }
  }

  static ClassBuilder withM(String name, String superclass, int access, int value) {
    return new ClassBuilder(name, superclass).constant(access, "m", value);
  }

  static ClassBuilder withDefault(String name, int value, String... interfaces) {
    return ClassBuilder.ofInterface(name, interfaces).constant(ACC_PUBLIC, "m", value);
  }

  static void supertypes() {
    Check.fails(ClassCircularityError.class, "A", () -> new Files().plain("A", "B").plain("B", "A").use("A"));
    Check.fails(NoClassDefFoundError.class, "B", () -> new Files().plain("A", "B").use("A"));
    Check.fails(NoClassDefFoundError.class, "A (wrong name: B)",
        () -> new Files().with("A", new ClassBuilder("B", OBJECT)).use("A"));
    Check.fails(IncompatibleClassChangeError.class, "class A cannot inherit from final class java.lang.String",
        () -> new Files().plain("A", "java/lang/String").use("A"));
    Check.fails(IncompatibleClassChangeError.class, "class A has interface java.util.List as super class",
        () -> new Files().plain("A", "java/util/List").use("A"));
    Check.fails(IncompatibleClassChangeError.class, "class A overrides final method B.m()I",
        () -> new Files().with("A", withM("A", "B", ACC_PUBLIC, 1))
            .with("B", withM("B", OBJECT, ACC_PUBLIC | ACC_FINAL, 2)).use("A"));
    Check.fails(IllegalAccessError.class, () -> new Files().plain("A", "jdk/internal/util/ArraysSupport").use("A"));
  }

  static void members() {
    Check.fails(NoSuchMethodError.class, "'int A.m()'",
        () -> new Files().plain("A", OBJECT).user("A", INVOKEVIRTUAL, "A", "m").run());
    Check.fails(IncompatibleClassChangeError.class, "Expecting non-static method 'int A.m()'",
        () -> new Files().with("A", withM("A", OBJECT, ACC_STATIC, 1)).user("A", INVOKEVIRTUAL, "A", "m").run());
    Check.fails(IllegalAccessError.class,
        () -> new Files().with("A", withM("A", OBJECT, ACC_PRIVATE, 1)).user("A", INVOKEVIRTUAL, "A", "m").run());
    Check.fails(IncompatibleClassChangeError.class, "Class A does not implement the requested interface F",
        () -> new Files().plain("A", OBJECT).with("F", withDefault("F", 1)).user("A", INVOKEINTERFACE, "F", "m").run());
  }

  static void selection() throws Exception {
    Check.fails(IncompatibleClassChangeError.class, "Conflicting default methods: F.m G.m",
        () -> new Files().with("F", withDefault("F", 1)).with("G", withDefault("G", 2))
            .plain("A", OBJECT, "F", "G").user("A", INVOKEVIRTUAL, "A", "m").run());
    Check.equal(2, new Files().with("F", withDefault("F", 1)).with("G", withDefault("G", 2, "F"))
        .plain("A", OBJECT, "F").plain("B", "A", "G").user("B", INVOKEVIRTUAL, "A", "m").run());

    // A package-private method is overridden from another package only through a public one.
    Check.equal(1, new Files().with("A", withM("A", OBJECT, 0, 1)).with("p/B", withM("p/B", "A", ACC_PUBLIC, 2))
        .user("p/B", INVOKEVIRTUAL, "A", "m").run());
    Check.equal(3, new Files().with("A", withM("A", OBJECT, 0, 1)).with("B", withM("B", "A", ACC_PUBLIC, 2))
        .with("p/C", withM("p/C", "B", ACC_PUBLIC, 3)).user("p/C", INVOKEVIRTUAL, "A", "m").run());
    Check.equal(3, new Files().with("A", withM("A", OBJECT, 0, 1)).with("p/B", withM("p/B", "A", 0, 2))
        .with("C", withM("C", "p/B", 0, 3)).user("C", INVOKEVIRTUAL, "A", "m").run());
  }

  static void failureIsPermanent() {
    Files files = new Files().user("A", INVOKEVIRTUAL, "A", "m");
    Check.fails(NoClassDefFoundError.class, "A", files::run);
    files.with("A", withM("A", OBJECT, ACC_PUBLIC, 1));
    Throwable again = Check.fails(NoClassDefFoundError.class, "A", files::run);
    Check.same(ClassNotFoundException.class, again.getCause().getClass());
  }

  static ClassBuilder taking(String name, String superclass) {
    return new ClassBuilder(name, superclass).method(ACC_PUBLIC, "take", "(LS;)V", code -> code.visitInsn(RETURN));
  }

  static void constraints() throws Exception {
    Files parent = new Files().plain("S", OBJECT).with("A", taking("A", OBJECT));
    Files child = new Files(parent).plain("S", OBJECT).with("B", taking("B", "A"));
    child.use("B");
    child.use("S");
    Check.fails(LinkageError.class, () -> parent.use("S"));
    Reference.reachabilityFence(child); // a constraint ends with its loader
  }

  public static void main(String[] args) throws Exception {
    supertypes();
    members();
    selection();
    failureIsPermanent();
    constraints();
  }
}
