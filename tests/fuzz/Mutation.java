package fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Changes one instruction of a class, with no regard for whether the verifier will still accept it. */
final class Mutation extends ClassVisitor implements Opcodes {
  /** Opcodes without operands that are often in reach of each other's types. */
  private static final int[][] FAMILIES = {{NOP, DCONST_1}, {IALOAD, SALOAD}, {IASTORE, SASTORE}, {POP, SWAP},
      {IADD, LXOR}, {I2L, DCMPG}, {IRETURN, RETURN}, {ARRAYLENGTH, ATHROW}, {MONITORENTER, MONITOREXIT}};

  private final Random random;
  private final boolean isInferred;
  /** Instructions until the one that changes. */
  private int countdown;

  private Mutation(ClassWriter writer, Random random, int countdown, boolean isInferred) {
    super(ASM8, writer);
    this.random = random;
    this.countdown = countdown;
    this.isInferred = isInferred;
  }

  static byte[] of(byte[] bytes, Random random) {
    ClassReader reader = new ClassReader(bytes);
    Mutation counter = new Mutation(new ClassWriter(0), random, 0, false);
    reader.accept(counter, 0);
    // Without stack maps far more changes pass, but such a class can have no lambda.
    boolean isInferred = !new String(bytes).contains("BootstrapMethods") && random.nextInt(4) != 0;
    ClassWriter writer = new ClassWriter(0);
    try {
      int position = 1 + random.nextInt(Math.max(1, -counter.countdown));
      reader.accept(new Mutation(writer, random, position, isInferred), isInferred ? ClassReader.SKIP_FRAMES : 0);
      return writer.toByteArray();
    } catch (IllegalStateException twoFramesAtOnePlace) {
      return bytes;
    }
  }

  @Override
  public void visit(int version, int access, String name, String signature, String superclass, String[] interfaces) {
    super.visit(isInferred ? V1_5 : version, access, name, signature, superclass, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] exceptions) {
    return new Changer(super.visitMethod(access, name, descriptor, signature, exceptions));
  }

  private final class Changer extends MethodVisitor {
    private final List<Label> labels = new ArrayList<>();

    Changer(MethodVisitor writer) { super(ASM8, writer); }

    private boolean isDue() { return --countdown == 0; }

    private int within(int[] family) { return family[0] + random.nextInt(family[1] - family[0] + 1); }

    private int relativeOf(int opcode) {
      for (int[] family : FAMILIES) {
        if (opcode >= family[0] && opcode <= family[1]) return within(family);
      }
      return opcode;
    }

    private Label anyLabel(Label old) { return labels.isEmpty() ? old : labels.get(random.nextInt(labels.size())); }

    @Override
    public void visitInsn(int opcode) {
      if (!isDue()) super.visitInsn(opcode);
      else super.visitInsn(random.nextInt(3) == 0 ? within(FAMILIES[random.nextInt(FAMILIES.length)]) : relativeOf(opcode));
    }

    @Override
    public void visitVarInsn(int opcode, int slot) { super.visitVarInsn(opcode, isDue() ? random.nextInt(slot + 4) : slot); }

    @Override
    public void visitIincInsn(int slot, int amount) { super.visitIincInsn(isDue() ? random.nextInt(slot + 4) : slot, amount); }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
      // Mostly forwards, to a label that an earlier jump has named, so that most mutants end.
      labels.add(target);
      super.visitJumpInsn(opcode, isDue() ? anyLabel(target) : target);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
      labels.add(handler);
      super.visitTryCatchBlock(start, end, isDue() ? anyLabel(handler) : handler, type);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      if (!isDue()) super.visitTypeInsn(opcode, type);
      else if (opcode != CHECKCAST) super.visitTypeInsn(random.nextBoolean() ? CHECKCAST : opcode, "java/lang/Object");
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      super.visitFieldInsn(isDue() ? within(new int[] {GETSTATIC, PUTFIELD}) : opcode, owner, name, descriptor);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
      super.visitMethodInsn(isDue() ? within(new int[] {INVOKEVIRTUAL, INVOKEINTERFACE}) : opcode, owner, name, descriptor, isInterface);
    }
  }
}
