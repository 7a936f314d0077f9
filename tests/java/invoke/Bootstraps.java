// A bootstrap method runs once for each instruction or constant, and its failure is remembered.
import java.lang.invoke.*;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;

public class Bootstraps implements Opcodes {
  static final String RESULT = "()Ljava/lang/Object;";
  static int calls, classes;

  public static Object link(MethodHandles.Lookup caller, String name, Object type, Object... arguments) {
    calls++;
    System.gc();
    if (name.equals("fails")) throw new IllegalStateException();
    Object value = name.equals("none") ? null : name.equals("wide") ? (Object) (1L << 40) : List.of(arguments).toString();
    return type instanceof MethodType ? new ConstantCallSite(MethodHandles.constant(Object.class, value)) : value;
  }

  static final Handle LINK = new Handle(H_INVOKESTATIC, "Bootstraps", "link",
      "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", false);

  static Supplier<Object> generate(Consumer<MethodVisitor> body) throws Exception {
    calls = 0;
    return new ClassBuilder("Dynamic" + classes++, "java/lang/Object", "java/util/function/Supplier")
        .method(ACC_PUBLIC, "get", RESULT, body.andThen(code -> code.visitInsn(ARETURN))).instantiate();
  }

  static void check(Object expected, int expectedCalls, Consumer<MethodVisitor> body) throws Exception {
    Supplier<Object> generated = generate(body);
    Check.hot(() -> Check.equal(expected, generated.get()));
    Check.equal(expectedCalls, calls);
  }

  static void checkFailure(Consumer<MethodVisitor> body) throws Exception {
    Supplier<Object> generated = generate(body);
    Check.hot(() -> Check.fails(BootstrapMethodError.class, generated::get));
    Check.equal(1, calls);
  }

  public static void main(String[] args) throws Exception {
    ConstantDynamic wide = new ConstantDynamic("wide", "J", LINK);
    Handle length = new Handle(H_INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
    check("[1, 2, 3.0, 4.0, five, class [I, (long)void, MethodHandle(String)int, 1099511627776]", 2,
        code -> code.visitInvokeDynamicInsn("all", RESULT, LINK, 1, 2L, 3f, 4.0, "five",
            Type.getType("[I"), Type.getMethodType("(J)V"), length, wide));
    check("[]", 2, code -> {
      code.visitInvokeDynamicInsn("twice", RESULT, LINK);
      code.visitInvokeDynamicInsn("twice", RESULT, LINK);
    });
    check(2L << 40, 1, code -> {
      code.visitLdcInsn(wide);
      code.visitLdcInsn(wide);
      code.visitInsn(LADD);
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
    });
    check(null, 1, code -> code.visitLdcInsn(new ConstantDynamic("none", "Ljava/lang/Object;", LINK)));
    check(MethodType.methodType(void.class, long.class), 0, code -> code.visitLdcInsn(Type.getMethodType("(J)V")));
    checkFailure(code -> code.visitInvokeDynamicInsn("fails", RESULT, LINK));
    checkFailure(code -> code.visitInvokeDynamicInsn("mistyped", "()Ljava/lang/String;", LINK));
    checkFailure(code -> code.visitLdcInsn(new ConstantDynamic("fails", "Ljava/lang/Object;", LINK)));
  }
}
