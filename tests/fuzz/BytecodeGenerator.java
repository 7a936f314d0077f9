package fuzz;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * A random class that javac would never write. Its methods are arbitrary graphs of blocks, with
 * operands carried along the edges and handlers that overlap and lead anywhere.
 */
final class BytecodeGenerator implements Opcodes {
  private static final int METHODS = 3;

  private final Choices choose;
  private final String owner;
  private final boolean isOld;
  private final ClassWriter writer;
  private final List<String> results = new ArrayList<>();

  private BytecodeGenerator(String packageName, Choices choose) {
    this.choose = choose;
    owner = packageName + "/Main";
    isOld = choose.oneIn(4);
    writer = new ClassWriter(isOld ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES) {
      @Override
      protected String getCommonSuperClass(String a, String b) {
        return a.matches(".*(Exception|Throwable)") && b.matches(".*(Exception|Throwable)") ? "java/lang/Throwable" : "java/lang/Object";
      }
    };
  }

  static byte[] generate(String packageName, Choices choose) { return new BytecodeGenerator(packageName, choose).write(); }

  private byte[] write() {
    writer.visit(isOld ? V1_5 : V11, ACC_PUBLIC | ACC_SUPER, owner, null, "java/lang/Object", new String[] {"java/lang/Runnable"});
    for (char type : Instructions.FIELDS.toCharArray()) writer.visitField(0, "" + type, "" + type, null, null);
    MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    for (int i = 0; i < METHODS; i++) method(i == 0 ? choose.between(1, 2) : choose.between(2, 7), i == 0 ? 1 : choose.of(6, 12, 24));
    run();
    return writer.toByteArray();
  }

  private void method(int blockCount, int fuel) {
    String result = choose.of("I", "I", "Z", "B", "C", "S");
    MethodVisitor code = writer.visitMethod(choose.oneIn(8) ? ACC_SYNCHRONIZED : 0, "m" + results.size(), Instructions.PARAMETERS + result, null, null);
    // Only the first is small enough to call from anywhere.
    Instructions emit = new Instructions(choose, code, owner, results.isEmpty() ? null : results.get(0), isOld);
    Label[] blocks = new Label[blockCount + 1];
    for (int i = 0; i <= blockCount; i++) blocks[i] = new Label();
    List<Label> handlers = new ArrayList<>();
    for (int i = choose.below(4); i > 0; i--) {
      int first = choose.below(blockCount);
      if (handlers.isEmpty() || !choose.oneIn(3)) handlers.add(new Label());
      code.visitTryCatchBlock(blocks[first], blocks[choose.between(first + 1, blockCount)], choose.among(handlers),
          choose.of(null, "java/lang/ArithmeticException", "java/lang/RuntimeException", "java/lang/IndexOutOfBoundsException"));
    }
    emit.start(fuel);
    int[] carried = new int[choose.below(3)];
    for (int i = 0; i < carried.length; i++) emit.value(carried[i] = choose.below(Instructions.KINDS), 0);
    for (int i = 0; i < blockCount; i++) {
      code.visitLabel(blocks[i]);
      emit.statements(choose.between(1, 3), 2);
      if (carried.length > 0) emit.change(carried[carried.length - 1]);
      leave(code, emit, blocks, i);
    }
    code.visitLabel(blocks[blockCount]);
    // The others are left on the stack.
    if (carried.length > 0) emit.report(carried[carried.length - 1]);
    emit.finish();
    for (Label handler : handlers) {
      code.visitLabel(handler);
      emit.probe("caught", "(Ljava/lang/Throwable;)V");
      for (int kind : carried) emit.load(kind);
      emit.spendFuel(blocks[blockCount]);
      code.visitJumpInsn(GOTO, blocks[choose.below(blockCount + 1)]);
    }
    code.visitMaxs(0, 0);
    results.add(result);
  }

  private void leave(MethodVisitor code, Instructions emit, Label[] blocks, int from) {
    int last = blocks.length - 1;
    boolean mayGoBack = choose.oneIn(2);
    Label[] targets = new Label[choose.oneIn(4) ? 3 : 1];
    for (int i = 0; i < targets.length; i++) targets[i] = blocks[mayGoBack ? choose.below(from + 1) : choose.between(from + 1, last)];
    if (mayGoBack) emit.spendFuel(blocks[last]);
    if (targets.length == 1) {
      emit.branch(targets[0], 2);
    } else {
      emit.value(0, 1);
      if (choose.oneIn(2)) code.visitTableSwitchInsn(1, 3, blocks[from + 1], targets);
      else code.visitLookupSwitchInsn(blocks[from + 1], new int[] {Integer.MIN_VALUE, 2, 5}, targets);
    }
  }

  private void run() {
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "run", "()V", null, null);
    Instructions emit = new Instructions(choose, code, owner, null, isOld);
    Label round = new Label(), end = new Label();
    Label[][] calls = new Label[METHODS][];
    for (int i = 1; i < METHODS; i++) {
      calls[i] = new Label[] {new Label(), new Label(), new Label()};
      code.visitTryCatchBlock(calls[i][0], calls[i][1], calls[i][1], "java/lang/RuntimeException");
    }
    code.visitLabel(round);
    emit.probe("nextRound", "()Z");
    code.visitJumpInsn(IFEQ, end);
    for (int i = 1; i < METHODS; i++) {
      code.visitLabel(calls[i][0]);
      code.visitVarInsn(ALOAD, 0);
      emit.probe("nextInt", "()I");
      emit.probe("nextLong", "()J");
      emit.probe("nextDouble", "()D");
      code.visitMethodInsn(INVOKEVIRTUAL, owner, "m" + i, Instructions.PARAMETERS + results.get(i), false);
      emit.report(0);
      code.visitJumpInsn(GOTO, calls[i][2]);
      code.visitLabel(calls[i][1]);
      emit.probe("caught", "(Ljava/lang/Throwable;)V");
      code.visitLabel(calls[i][2]);
    }
    code.visitJumpInsn(GOTO, round);
    code.visitLabel(end);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }
}
