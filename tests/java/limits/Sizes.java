// Deep hierarchies, the largest methods, huge switches and many classes all work, in every tier.
// The arguments CASE SIZE run one of them, for the benchmark that shows how its cost grows.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Sizes implements Opcodes {
  static final String OPERATOR = "java/util/function/IntUnaryOperator";
  /** Enough to reach the optimizer. */
  static final int CALLS = Check.scaled(6000);

  static ClassBuilder operator(ClassBuilder type, Consumer<MethodVisitor> body) {
    return type.method(ACC_PUBLIC, "applyAsInt", "(I)I", code -> {
      body.accept(code);
      code.visitInsn(IRETURN);
    });
  }

  static void callOwn(MethodVisitor code, int opcode, String owner, String method) {
    code.visitVarInsn(ALOAD, 0);
    code.visitTypeInsn(CHECKCAST, owner);
    code.visitMethodInsn(opcode, owner, method, "()I", opcode == INVOKEINTERFACE);
  }

  static void collectAtZero(MethodVisitor code) {
    Label skip = new Label();
    code.visitVarInsn(ILOAD, 1);
    code.visitJumpInsn(IFNE, skip);
    code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
    code.visitLabel(skip);
  }

  static void expect(IntUnaryOperator operator, IntUnaryOperator model) {
    for (int i = 0; i < CALLS; i++) Check.equal(model.applyAsInt(i), operator.applyAsInt(i));
  }

  /** Each class overrides one method and adds another. */
  static void superclasses(int depth) throws Exception {
    for (int i = 0; i < depth; i++) {
      new ClassBuilder("Level" + i, i == 0 ? "java/lang/Object" : "Level" + (i - 1))
          .constant(ACC_PUBLIC, "level", i).constant(ACC_PUBLIC, "own" + i, i).instantiate();
    }
    ClassBuilder leaf = new ClassBuilder("Leaf", "Level" + (depth - 1), OPERATOR);
    expect(operator(leaf, code -> callOwn(code, INVOKEVIRTUAL, "Level" + depth / 2, "level")).instantiate(), i -> depth - 1);
  }

  static void superinterfaces(int depth) throws Exception {
    for (int i = 0; i < depth; i++) {
      ClassBuilder.ofInterface("Face" + i, i == 0 ? OPERATOR : "Face" + (i - 1))
          .constant(ACC_PUBLIC, "level", i).constant(ACC_PUBLIC, "own" + i, i).define();
    }
    ClassBuilder type = new ClassBuilder("Faced", "java/lang/Object", "Face" + (depth - 1));
    expect(operator(type, code -> callOwn(code, INVOKEINTERFACE, "Face0", "level")).instantiate(), i -> depth - 1);
  }

  static void methodBytes(int size) throws Exception {
    int branches = size / 7;
    ClassBuilder type = new ClassBuilder("Long", "java/lang/Object", OPERATOR);
    expect(operator(type, code -> {
      for (int i = 0; i < branches; i++) {
        Label skip = new Label();
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFLT, skip);
        code.visitIincInsn(1, 1);
        code.visitLabel(skip);
      }
      code.visitVarInsn(ILOAD, 1);
    }).instantiate(), i -> i + branches);
  }

  /** Each block jumps to the one before it, and the last to run collects with a reference alive. */
  static void backwardJumps(int count) throws Exception {
    Label[] blocks = new Label[count + 1];
    Arrays.setAll(blocks, i -> new Label());
    ClassBuilder type = new ClassBuilder("Backward", "java/lang/Object", OPERATOR).constant(ACC_PUBLIC, "one", 1);
    expect(operator(type, code -> {
      Label end = new Label();
      code.visitJumpInsn(GOTO, blocks[count]);
      code.visitLabel(blocks[0]);
      collectAtZero(code);
      code.visitJumpInsn(GOTO, end);
      for (int i = 1; i <= count; i++) {
        code.visitLabel(blocks[i]);
        code.visitJumpInsn(GOTO, blocks[i - 1]);
      }
      code.visitLabel(end);
      callOwn(code, INVOKEVIRTUAL, "Backward", "one");
    }).instantiate(), i -> 1);
  }

  static void handlers(int count) throws Exception {
    ClassBuilder type = new ClassBuilder("Careful", "java/lang/Object", OPERATOR).constant(ACC_PUBLIC, "one", 1);
    expect(operator(type, code -> {
      collectAtZero(code);
      for (int i = 0; i < count; i++) {
        Label start = new Label(), handler = new Label(), next = new Label();
        code.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
        code.visitLabel(start);
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(IDIV);
        code.visitJumpInsn(IFGE, next);
        code.visitInsn(ACONST_NULL);
        code.visitLabel(handler);
        code.visitInsn(POP);
        code.visitLabel(next);
      }
      callOwn(code, INVOKEVIRTUAL, "Careful", "one");
    }).instantiate(), i -> 1);
  }

  static void switchCases(int count) throws Exception {
    int[] keys = new int[count];
    Label[] cases = new Label[count];
    for (int i = 0; i < count; i++) {
      keys[i] = 3 * i;
      cases[i] = new Label();
    }
    ClassBuilder type = new ClassBuilder("Wide", "java/lang/Object", OPERATOR);
    expect(operator(type, code -> {
      Label otherwise = new Label();
      code.visitVarInsn(ILOAD, 1);
      code.visitLookupSwitchInsn(otherwise, keys, cases);
      for (int i = 0; i < count; i++) {
        code.visitLabel(cases[i]);
        code.visitIntInsn(SIPUSH, i);
        code.visitInsn(IRETURN);
      }
      code.visitLabel(otherwise);
      code.visitInsn(ICONST_M1);
    }).instantiate(), i -> i % 3 == 0 && i / 3 < count ? i / 3 : -1);
  }

  static void classes(int count) throws Exception {
    List<IntUnaryOperator> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int number = i;
      all.add(operator(new ClassBuilder("One" + i, "java/lang/Object", OPERATOR), code -> code.visitLdcInsn(number)).instantiate());
    }
    for (int i = 0; i < count; i++) Check.equal(i, all.get(i).applyAsInt(0));
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      Sizes.class.getDeclaredMethod(args[0], int.class).invoke(null, Integer.parseInt(args[1]));
      return;
    }
    superclasses(Check.scaled(200));
    superinterfaces(Check.scaled(100));
    methodBytes(Check.scaled(65_000));
    backwardJumps(Check.scaled(1000));
    handlers(Check.scaled(200));
    switchCases(Check.scaled(5000));
    classes(Check.scaled(1000));
  }
}
