package fuzz;

import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * The code within one method of a BytecodeGenerator. Statements and loops occur inside expressions,
 * so they run with operands on the stack. A kind is an opcode's distance from the one for int.
 */
final class Instructions implements Opcodes {
  static final int KINDS = 5;
  static final String FIELDS = "IJFDZBCS", PARAMETERS = "(IJD)";

  private static final int INT = 0, LONG = 1, FLOAT = 2, DOUBLE = 3, OBJECT = 4;
  // The slots after `this`. Two overlapping scratch slots hold any kind in turn.
  private static final int N = 1, FUEL = 6, BYTES = 7, INTS = 8, RETURN_ADDRESS = 9, SCRATCH = 10, COUNTERS = 13, VARIABLES = 16;

  private final Choices choose;
  private final MethodVisitor code;
  private final String owner, calleeResult;
  private final boolean hasSubroutine;
  private final int variablesOfKind, firstVariable;
  private int loops;
  /** Under an uninitialized object, the verifier allows no loop and no jsr. */
  private boolean isStraight;

  Instructions(Choices choose, MethodVisitor code, String owner, String calleeResult, boolean isOld) {
    this.choose = choose;
    this.code = code;
    this.owner = owner;
    this.calleeResult = calleeResult;
    hasSubroutine = isOld && choose.oneIn(2);
    variablesOfKind = choose.of(1, 2, 2, 5);
    firstVariable = choose.oneIn(40) ? 250 : VARIABLES;
  }

  private static boolean isWide(int kind) { return kind == LONG || kind == DOUBLE; }
  private int slot(int kind, int number) { return firstVariable + 2 * (number * KINDS + kind); }
  private int anySlot(int kind) { return slot(kind, choose.below(variablesOfKind)); }
  private void instructions(int... opcodes) { for (int opcode : opcodes) code.visitInsn(opcode); }
  private void duplicate(int kind) { instructions(isWide(kind) ? DUP2 : DUP); }
  private void store(int kind) { code.visitVarInsn(ISTORE + kind, anySlot(kind)); }
  private void field(int opcode, char type) { code.visitFieldInsn(opcode, owner, "" + type, "" + type); }
  private char fieldOf(int kind) { return FIELDS.charAt(kind == INT ? choose.of(0, 0, 4, 5, 6, 7) : kind); }

  void load(int kind) { code.visitVarInsn(ILOAD + kind, anySlot(kind)); }
  void probe(String name, String descriptor) { code.visitMethodInsn(INVOKESTATIC, "fuzz/Probe", name, descriptor, false); }

  void start(int fuel) {
    code.visitLdcInsn(fuel);
    code.visitVarInsn(ISTORE, FUEL);
    for (int slot : new int[] {BYTES, INTS}) {
      code.visitLdcInsn(Probe.LENGTH);
      code.visitIntInsn(NEWARRAY, slot == INTS ? T_INT : choose.of(T_BYTE, T_BOOLEAN));
      code.visitVarInsn(ASTORE, slot);
    }
    for (int number = 0; number < variablesOfKind; number++) {
      for (int kind = 0; kind < KINDS; kind++) {
        int parameter = kind == OBJECT ? OBJECT : choose.of(INT, LONG, DOUBLE);
        code.visitVarInsn(ILOAD + parameter, new int[] {N, 2, -1, 4, 0}[parameter]);
        convert(parameter, kind);
        code.visitVarInsn(ISTORE + kind, slot(kind, number));
      }
    }
  }

  /** Returns an int that may be too wide for the method's result. */
  void finish() {
    for (int number = 0; number < variablesOfKind; number++) {
      for (int kind = 0; kind < OBJECT; kind++) {
        code.visitVarInsn(ILOAD + kind, slot(kind, number));
        report(kind);
      }
    }
    load(INT);
    instructions(IRETURN);
  }

  /** Its callers must have the same operands, so it is called twice in a row. */
  private void subroutine() {
    Label subroutine = new Label(), end = new Label();
    code.visitJumpInsn(JSR, subroutine);
    code.visitJumpInsn(JSR, subroutine);
    code.visitJumpInsn(GOTO, end);
    code.visitLabel(subroutine);
    code.visitVarInsn(ASTORE, RETURN_ADDRESS);
    code.visitIincInsn(anySlot(INT), 3);
    code.visitVarInsn(RET, RETURN_ADDRESS);
    code.visitLabel(end);
  }

  void spendFuel(Label empty) {
    code.visitIincInsn(FUEL, -1);
    code.visitVarInsn(ILOAD, FUEL);
    code.visitJumpInsn(IFLT, empty);
  }

  void report(int kind) {
    if (kind == OBJECT) field(GETFIELD, 'I');
    probe("see", "(" + FIELDS.charAt(kind % OBJECT) + ")V");
  }

  /** Replaces the topmost value by another of its kind. */
  void change(int kind) {
    choose.emit(() -> {
      if (kind == OBJECT) report(kind);
      value(kind, 1);
      if (kind != OBJECT) instructions(IADD + kind);
    }, () -> {});
  }

  private void convert(int from, int to) {
    if (from != to) instructions(I2L + 3 * from + to - (to > from ? 1 : 0));
  }

  void branch(Label target, int depth) {
    int kind = choose.of(INT, INT, INT, LONG, FLOAT, DOUBLE, OBJECT), relation = choose.below(6);
    value(kind, depth - 1);
    if (kind == OBJECT && choose.oneIn(2)) {
      code.visitJumpInsn(choose.of(IFNULL, IFNONNULL), target);
      return;
    }
    value(kind, depth - 1);
    if (kind != INT && kind != OBJECT) compare(kind);
    code.visitJumpInsn(kind == OBJECT ? IF_ACMPEQ + relation % 2 : (kind == INT ? IF_ICMPEQ : IFEQ) + relation, target);
  }

  private void compare(int kind) { instructions(kind == LONG ? LCMP : (kind == FLOAT ? FCMPL : DCMPL) + choose.below(2)); }

  void statements(int count, int depth) {
    for (int i = 0; i < count; i++) choose.emit(() -> statement(depth), () -> {});
  }

  private void statement(int depth) {
    int kind = choose.of(INT, choose.below(KINDS));
    switch (choose.below(depth <= 0 ? 4 : 12)) {
      case 0 -> code.visitIincInsn(anySlot(INT), (short) choose.integer(16));
      case 1 -> { value(kind, depth); report(kind); }
      case 4, 5 -> { value(OBJECT, depth - 1); value(kind % OBJECT, depth); field(PUTFIELD, fieldOf(kind % OBJECT)); }
      case 6, 7 -> { boolean isBytes = element(depth - 1); value(INT, depth); instructions(isBytes ? BASTORE : IASTORE); }
      case 8 -> { if (hasSubroutine && !isStraight) subroutine(); else crossedLocks(depth); }
      case 9 -> { if (!isStraight && loops < 2) loop(depth); }
      default -> { value(kind, depth); store(kind); }
    }
  }

  /** Returns whether the array is the one of bytes or booleans. */
  private boolean element(int depth) {
    boolean isBytes = choose.oneIn(2);
    code.visitVarInsn(ALOAD, isBytes ? BYTES : INTS);
    if (choose.oneIn(3)) {
      code.visitLdcInsn(choose.below(3));
    } else if (choose.oneIn(2)) {
      code.visitVarInsn(ILOAD, loops > 0 ? COUNTERS + loops - 1 : N);
    } else {
      value(INT, depth);
      code.visitLdcInsn(Probe.LENGTH - 1);
      instructions(IAND);
    }
    return isBytes;
  }

  /** The first monitor to be entered is the first to be left. Nothing throws meanwhile. */
  private void crossedLocks(int depth) {
    value(OBJECT, depth - 1);
    instructions(DUP, MONITORENTER);
    code.visitVarInsn(ALOAD, INTS);
    instructions(DUP, MONITORENTER, SWAP, MONITOREXIT);
    Label usual = new Label();
    code.visitFieldInsn(GETSTATIC, "fuzz/Probe", "phase", "I");
    code.visitJumpInsn(IFEQ, usual);
    code.visitIincInsn(anySlot(INT), 1);
    code.visitLabel(usual);
    instructions(MONITOREXIT);
  }

  /** Tested at the bottom, and entered at either end. */
  private void loop(int depth) {
    int counter = COUNTERS + loops++;
    Label top = new Label(), test = new Label();
    instructions(ICONST_0);
    code.visitVarInsn(ISTORE, counter);
    if (choose.oneIn(2)) code.visitJumpInsn(GOTO, test);
    code.visitLabel(top);
    statements(2, depth - 1);
    code.visitIincInsn(counter, 1);
    code.visitLabel(test);
    code.visitVarInsn(ILOAD, counter);
    code.visitLdcInsn(choose.between(1, 5));
    code.visitJumpInsn(IF_ICMPLT, top);
    loops--;
  }

  void value(int kind, int depth) {
    choose.emit(() -> { if (depth <= 0) leaf(kind); else compound(kind, depth - 1); }, () -> load(kind));
  }

  private void leaf(int kind) {
    if (kind == OBJECT || !choose.oneIn(4)) load(kind);
    else if (kind == INT) code.visitLdcInsn((int) choose.integer(32));
    else if (kind == LONG) code.visitLdcInsn(choose.integer(64));
    else if (kind == FLOAT) code.visitLdcInsn((float) choose.real());
    else code.visitLdcInsn(choose.real());
  }

  private void compound(int kind, int depth) {
    int other = choose.below(OBJECT);
    switch (choose.below(14)) {
      case 0 -> { value(kind, depth); statements(1, depth + 1 - choose.below(2)); }
      case 1 -> { value(kind, depth); duplicate(kind); store(kind); }
      case 2 -> conditional(kind, depth);
      case 3 -> {
        int slot = SCRATCH + choose.below(2);
        value(kind, depth);
        code.visitVarInsn(ISTORE + kind, slot);
        code.visitVarInsn(ILOAD + kind, slot);
      }
      case 4, 5 -> {
        value(other, depth);
        value(kind, depth);
        instructions((isWide(kind) ? DUP2_X1 : DUP_X1) + (isWide(other) ? 1 : 0));
        store(kind);
        report(other);
      }
      default -> { if (kind == OBJECT) allocate(depth); else number(kind, depth); }
    }
  }

  private void conditional(int kind, int depth) {
    Label otherwise = new Label(), end = new Label();
    branch(otherwise, depth + 1);
    value(kind, depth);
    code.visitJumpInsn(GOTO, end);
    code.visitLabel(otherwise);
    value(kind, depth);
    code.visitLabel(end);
  }

  /** Other code runs between the allocation and the constructor. */
  private void allocate(int depth) {
    boolean wasStraight = isStraight;
    isStraight = true;
    code.visitTypeInsn(NEW, owner);
    value(INT, depth);
    instructions(SWAP, DUP_X1, DUP);
    code.visitMethodInsn(INVOKESPECIAL, owner, "<init>", "()V", false);
    instructions(SWAP);
    field(PUTFIELD, fieldOf(INT));
    isStraight = wasStraight;
  }

  private void number(int kind, int depth) {
    int other = choose.below(OBJECT);
    switch (choose.below(10)) {
      case 0 -> { value(other, depth); convert(other, kind); if (kind == INT) instructions(choose.of(I2B, I2C, I2S, INEG)); }
      case 1 -> { value(OBJECT, depth); field(GETFIELD, fieldOf(kind)); }
      case 2 -> { instructions(element(depth) ? BALOAD : IALOAD); convert(INT, kind); }
      case 3 -> { other = choose.between(LONG, DOUBLE); value(other, depth); value(other, depth); compare(other); convert(INT, kind); }
      case 4 -> { call(depth); convert(INT, kind); }
      default -> binary(kind, depth);
    }
  }

  private void call(int depth) {
    if (calleeResult == null || choose.oneIn(3)) {
      value(INT, depth);
      probe("opaque", "(I)I");
      return;
    }
    value(OBJECT, depth);
    code.visitVarInsn(ILOAD, N);
    value(LONG, depth);
    value(DOUBLE, 0);
    code.visitMethodInsn(choose.of(INVOKEVIRTUAL, INVOKESPECIAL), owner, "m0", PARAMETERS + calleeResult, false);
  }

  private void binary(int kind, int depth) {
    int operation = kind >= FLOAT ? choose.of(IADD, ISUB, IMUL, IDIV) : choose.of(IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR);
    value(kind, depth);
    if (operation >= ISHL && operation <= IUSHR) {
      value(INT, depth);
    } else if ((operation == IDIV || operation == IREM) && !choose.oneIn(6)) {
      code.visitVarInsn(ILOAD, N);
      convert(INT, kind);
    } else {
      value(kind, depth);
    }
    instructions(operation + kind);
  }
}
