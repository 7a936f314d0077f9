import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Writes class files that javac would not. The class gets a public constructor. */
public final class ClassBuilder implements Opcodes {
  private final ClassWriter writer;

  public ClassBuilder(String name, String superclass, String... interfaces) {
    this(V11, ACC_PUBLIC | ACC_SUPER, name, superclass, interfaces);
  }

  public ClassBuilder(int version, int access, String name, String superclass, String... interfaces) {
    writer = new ClassWriter(version >= V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
    writer.visit(version, access, name, null, superclass, interfaces);
    if ((access & ACC_INTERFACE) != 0) return;
    method(ACC_PUBLIC, "<init>", "()V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, superclass, "<init>", "()V", false);
      code.visitInsn(RETURN);
    });
  }

  public static ClassBuilder ofInterface(String name, String... interfaces) {
    int access = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    return new ClassBuilder(V11, access, name, "java/lang/Object", interfaces);
  }

  public ClassBuilder field(int access, String name, String descriptor) {
    writer.visitField(access, name, descriptor, null, null).visitEnd();
    return this;
  }

  public ClassBuilder method(int access, String name, String descriptor, Consumer<MethodVisitor> body) {
    MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
    code.visitCode();
    body.accept(code);
    code.visitMaxs(0, 0);
    code.visitEnd();
    return this;
  }

  /** Adds `int name()`, which returns `value`. */
  public ClassBuilder constant(int access, String name, int value) {
    return method(access, name, "()I", code -> {
      code.visitLdcInsn(value);
      code.visitInsn(IRETURN);
    });
  }

  public byte[] bytes() {
    return writer.toByteArray();
  }

  /** Defines the class beside the test's own. */
  public Class<?> define() throws IllegalAccessException {
    return MethodHandles.lookup().defineClass(bytes());
  }

  @SuppressWarnings("unchecked")
  public <T> T instantiate() throws ReflectiveOperationException {
    return (T) define().getConstructor().newInstance();
  }
}
