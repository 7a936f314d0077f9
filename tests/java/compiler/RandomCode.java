// Random methods agree with a model that is built alongside their bytecode. They shuffle a deep
// stack of mixed types, and keep it across stores to locals, calls, allocations, branches and loops.
// An argument gives the number of methods.
// expect-log: compiled Generated[0-9]+::accept
// expect-log: loop-entered Generated[0-9]+::accept
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class RandomCode implements Opcodes {
  public record Box(int value) {}

  /** What a run has seen. Generated code reports here through `see`. */
  static long digest;

  public static void see(long value) { digest = digest * 1_000_003 + value; }
  public static void see(int value) { see((long) value); }
  public static void see(float value) { see(Float.floatToIntBits(value)); }
  public static void see(double value) { see(Double.doubleToLongBits(value)); }
  public static void see(Box value) { see(value.value); }

  public static int makeI(long seed) { return (int) (seed >> 7); }
  public static long makeJ(long seed) { return seed * 0x9e3779b97f4a7c15L; }
  public static float makeF(long seed) { return seed % 1000 / 8f; }
  public static double makeD(long seed) { return seed % 100_000 / 16.0; }
  public static Box makeA(long seed) { return new Box((int) seed); }

  /** In the order of the opcodes: ILOAD, LLOAD, FLOAD, DLOAD, ALOAD. */
  enum Type {
    I, J, F, D, A;

    int size() { return this == J || this == D ? 2 : 1; }
    String descriptor() { return this == A ? "LRandomCode$Box;" : name(); }

    Object make(long seed) {
      return switch (this) {
        case I -> makeI(seed); case J -> makeJ(seed); case F -> makeF(seed);
        case D -> makeD(seed); case A -> makeA(seed);
      };
    }

    Object convert(Number value) {
      return switch (this) {
        case I -> value.intValue(); case J -> value.longValue(); case F -> value.floatValue();
        default -> value.doubleValue();
      };
    }
  }

  static final class State {
    final List<Object> stack = new ArrayList<>();
    final Object[] locals = new Object[2 * LOCALS];

    void push(Object value) { stack.add(value); }
    Object pop() { return stack.remove(stack.size() - 1); }
    void run(List<Consumer<State>> steps) { for (Consumer<State> step : steps) step.accept(this); }
  }

  static final int LOCALS = 20, FIRST_LOCAL = 3, FIRST_COUNTER = FIRST_LOCAL + 2 * LOCALS, MAX_DEPTH = 24;
  static final Type[] TYPES = Type.values();

  final Random random;
  final MethodVisitor code;
  final List<Type> stack = new ArrayList<>();
  List<Consumer<State>> steps = new ArrayList<>();
  int nesting;
  boolean inTry;

  RandomCode(Random random, MethodVisitor code) {
    this.random = random;
    this.code = code;
  }

  Type top() { return stack.get(stack.size() - 1); }
  Type pop() { return stack.remove(stack.size() - 1); }
  Type anyType(int count) { return TYPES[random.nextInt(count)]; }
  int anyLocal(Type type) { return random.nextInt(LOCALS / 5) * 5 + type.ordinal(); }
  static int slot(int local) { return FIRST_LOCAL + 2 * local; }

  void call(String name, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, "RandomCode", name, descriptor, false);
  }

  void load(Type type) {
    int local = anyLocal(type);
    code.visitVarInsn(ILOAD + type.ordinal(), slot(local));
    stack.add(type);
    steps.add(state -> state.push(state.locals[local]));
  }

  void store() {
    int local = anyLocal(top());
    code.visitVarInsn(ISTORE + pop().ordinal(), slot(local));
    steps.add(state -> state.locals[local] = state.pop());
  }

  void constant(Type type) {
    Object value = type.convert(random.nextLong() >> (random.nextBoolean() ? 61 : random.nextInt(64)));
    code.visitLdcInsn(value);
    stack.add(type);
    steps.add(state -> state.push(value));
  }

  void increment() {
    int local = anyLocal(Type.I), amount = (short) random.nextInt() >> random.nextInt(16);
    code.visitIincInsn(slot(local), amount);
    steps.add(state -> state.locals[local] = (int) state.locals[local] + amount);
  }

  void report() {
    call("see", "(" + pop().descriptor() + ")V");
    steps.add(state -> {
      Object value = state.pop();
      if (value instanceof Box box) see(box);
      else if (value instanceof Float number) see((float) number);
      else if (value instanceof Double number) see((double) number);
      else see(((Number) value).longValue());
    });
  }

  /** Converts the top of the stack, which for a Box is a field load or an allocation. */
  void convert(Type to) {
    Type from = top();
    if (from == to) return;
    if (from == Type.A) {
      code.visitMethodInsn(INVOKEVIRTUAL, "RandomCode$Box", "value", "()I", false);
      replaceTop(Type.I, state -> state.push(((Box) state.pop()).value));
      convert(to);
    } else if (to == Type.A) {
      convert(Type.I);
      code.visitTypeInsn(NEW, "RandomCode$Box");
      code.visitInsn(DUP_X1);
      code.visitInsn(SWAP);
      code.visitMethodInsn(INVOKESPECIAL, "RandomCode$Box", "<init>", "(I)V", false);
      replaceTop(to, state -> state.push(new Box((int) state.pop())));
    } else {
      code.visitInsn(I2L + 3 * from.ordinal() + to.ordinal() - (to.compareTo(from) > 0 ? 1 : 0));
      replaceTop(to, state -> state.push(to.convert((Number) state.pop())));
    }
  }

  void replaceTop(Type type, Consumer<State> step) {
    stack.set(stack.size() - 1, type);
    steps.add(step);
  }

  void callMaker() {
    convert(Type.J);
    Type type = anyType(5);
    call("make" + type, "(J)" + type.descriptor());
    replaceTop(type, state -> state.push(type.make((long) state.pop())));
  }

  /** Combines the two topmost values. */
  void binary() {
    Type type = stack.get(stack.size() - 2);
    if (type == Type.A) return;
    boolean integral = type == Type.I || type == Type.J;
    int[] choices = {IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR};
    int operation = choices[random.nextInt(integral ? choices.length : 5)];
    convert(operation >= ISHL && operation <= IUSHR ? Type.I : type);
    if (integral && (operation == IDIV || operation == IREM)) {
      // Inside a try block, half of the divisors are zero.
      Object one = type.convert(1);
      code.visitLdcInsn(one);
      stack.add(type);
      steps.add(state -> state.push(one));
      apply(inTry ? IAND : IOR, type);
    }
    apply(operation, type);
  }

  void apply(int operation, Type type) {
    code.visitInsn(operation + type.ordinal());
    pop();
    steps.add(state -> {
      Number right = (Number) state.pop(), left = (Number) state.pop();
      if (type == Type.F || type == Type.D) {
        state.push(type.convert(evaluate(operation, left.doubleValue(), right.doubleValue())));
      } else {
        state.push(type.convert(evaluate(operation, left.longValue(), right.longValue(), 32 * type.size())));
      }
    });
  }

  static double evaluate(int operation, double a, double b) {
    return switch (operation) {
      case IADD -> a + b; case ISUB -> a - b; case IMUL -> a * b; case IDIV -> a / b; default -> a % b;
    };
  }

  static long evaluate(int operation, long a, long b, int bits) {
    long count = b & bits - 1;
    return switch (operation) {
      case IADD -> a + b; case ISUB -> a - b; case IMUL -> a * b; case IDIV -> a / b; case IREM -> a % b;
      case ISHL -> a << count; case ISHR -> a >> count; case IUSHR -> (a & -1L >>> 64 - bits) >>> count;
      case IAND -> a & b; case IOR -> a | b; default -> a ^ b;
    };
  }

  /** How many values fill the topmost `slots`, or -1 if that would split one. */
  int valuesIn(int slots) {
    int count = 0;
    while (slots > 0 && count < stack.size()) slots -= stack.get(stack.size() - ++count).size();
    return slots == 0 ? count : -1;
  }

  static <T> void duplicate(List<T> list, int copied, int depth) {
    list.addAll(list.size() - depth, List.copyOf(list.subList(list.size() - copied, list.size())));
  }

  void duplicate() {
    int form = random.nextInt(6), copied = valuesIn(form / 3 + 1), depth = valuesIn(form / 3 + 1 + form % 3);
    if (copied < 0 || depth < 0) return;
    code.visitInsn(DUP + form);
    duplicate(stack, copied, depth);
    steps.add(state -> duplicate(state.stack, copied, depth));
  }

  void swap() {
    if (valuesIn(2) != 2) return;
    code.visitInsn(SWAP);
    stack.add(stack.remove(stack.size() - 2));
    steps.add(state -> state.push(state.stack.remove(state.stack.size() - 2)));
  }

  /** Random code that leaves `shape` on the stack. */
  List<Consumer<State>> block(int length, List<Type> shape) {
    List<Consumer<State>> outer = steps, inner = steps = new ArrayList<>();
    nesting++;
    for (int i = 0; i < length; i++) instruction();
    while (stack.size() > shape.size() || !stack.equals(shape.subList(0, stack.size()))) report();
    while (stack.size() < shape.size()) load(shape.get(stack.size()));
    nesting--;
    steps = outer;
    return inner;
  }

  void branch() {
    Type type = anyType(4);
    convert(type);
    if (random.nextBoolean()) load(type); else constant(type);
    pop();
    pop();
    int condition = random.nextInt(6), unordered = random.nextBoolean() ? -1 : 1;
    if (type == Type.J) code.visitInsn(LCMP);
    if (type == Type.F) code.visitInsn(unordered < 0 ? FCMPL : FCMPG);
    if (type == Type.D) code.visitInsn(unordered < 0 ? DCMPL : DCMPG);
    Label taken = new Label(), end = new Label();
    code.visitJumpInsn((type == Type.I ? IF_ICMPEQ : IFEQ) + condition, taken);
    List<Type> shape = List.copyOf(stack);
    List<Consumer<State>> ifNot = block(random.nextInt(6), shape);
    code.visitJumpInsn(GOTO, end);
    code.visitLabel(taken);
    List<Consumer<State>> ifSo = block(random.nextInt(6), shape);
    code.visitLabel(end);
    steps.add(state -> {
      Number right = (Number) state.pop(), left = (Number) state.pop();
      double a = left.doubleValue(), b = right.doubleValue();
      int order = type == Type.J ? Long.compare((long) left, (long) right) : a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
      boolean[] holds = {order == 0, order != 0, order < 0, order >= 0, order > 0, order <= 0};
      state.run(holds[condition] ? ifSo : ifNot);
    });
  }

  void loop(int count) {
    int counter = FIRST_COUNTER + nesting;
    Label head = new Label();
    code.visitLdcInsn(count);
    code.visitVarInsn(ISTORE, counter);
    code.visitLabel(head);
    List<Consumer<State>> body = block(12, List.copyOf(stack));
    code.visitIincInsn(counter, -1);
    code.visitVarInsn(ILOAD, counter);
    code.visitJumpInsn(IFGT, head);
    steps.add(state -> {
      for (int i = 0; i < count; i++) state.run(body);
    });
  }

  /** What follows the handler must see the locals as they were at the throw. */
  void tryBlock() {
    while (!stack.isEmpty()) report();
    Label start = new Label(), handler = new Label(), end = new Label();
    code.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
    code.visitLabel(start);
    inTry = true;
    List<Consumer<State>> body = block(25, List.of());
    inTry = false;
    code.visitJumpInsn(GOTO, end);
    code.visitLabel(handler);
    code.visitInsn(POP);
    code.visitLabel(end);
    steps.add(state -> {
      try {
        state.run(body);
      } catch (ArithmeticException e) {
        state.stack.clear();
      }
    });
  }

  void instruction() {
    int choice = stack.size() < 2 ? 0 : stack.size() > MAX_DEPTH ? 40 : random.nextInt(100);
    if (choice < 27) load(anyType(5));
    else if (choice < 35) constant(anyType(4));
    else if (choice < 45) store();
    else if (choice < 63) binary();
    else if (choice < 77) duplicate();
    else if (choice < 81) swap();
    else if (choice < 85) increment();
    else if (choice < 90) convert(anyType(5));
    else if (choice < 93) callMaker();
    else if (nesting > 2) report();
    else if (choice < 97) branch();
    else if (choice < 99) loop(3);
    else if (!inTry) tryBlock();
  }

  /** Writes the whole of `accept(long)`, and returns its model. */
  LongConsumer method(int longLoop) {
    for (int local = 0; local < LOCALS; local++) {
      Type type = TYPES[local % 5];
      code.visitVarInsn(LLOAD, 1);
      code.visitLdcInsn(local * 12345L);
      code.visitInsn(LXOR);
      call("make" + type, "(J)" + type.descriptor());
      code.visitVarInsn(ISTORE + type.ordinal(), slot(local));
    }
    for (int i = 0; i < 60; i++) instruction();
    if (longLoop > 0) loop(longLoop);
    steps.addAll(block(60, List.of()));
    for (int i = 0; i < 2 * LOCALS; i++) {
      load(TYPES[i % 5]);
      report();
    }
    code.visitInsn(RETURN);
    return seed -> {
      State state = new State();
      for (int local = 0; local < LOCALS; local++) state.locals[local] = TYPES[local % 5].make(seed ^ local * 12345L);
      state.run(steps);
    };
  }

  static long digestOf(LongConsumer method, long seed) {
    digest = 0;
    method.accept(seed);
    return digest;
  }

  static void check(int number) throws Exception {
    Random random = new Random(number);
    // A long loop moves the first call into compiled code, with operands on the stack.
    int longLoop = number % 8 == 7 ? Check.scaled(2500) : 0;
    LongConsumer[] model = new LongConsumer[1];
    LongConsumer generated = new ClassBuilder("Generated" + number, "java/lang/Object", "java/util/function/LongConsumer")
        .method(ACC_PUBLIC, "accept", "(J)V", code -> model[0] = new RandomCode(random, code).method(longLoop))
        .instantiate();
    long[] seeds = new long[longLoop > 0 ? 1 : 4], expected = new long[seeds.length];
    for (int i = 0; i < seeds.length; i++) expected[i] = digestOf(model[0], seeds[i] = random.nextLong());
    for (int call = 0; call < (longLoop > 0 ? 2 : Check.scaled(Check.HOT)); call++) {
      if (expected[call % seeds.length] != digestOf(generated, seeds[call % seeds.length])) {
        throw new AssertionError("Generated" + number + " is wrong in call " + call);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    int count = args.length > 0 ? Integer.parseInt(args[0]) : Math.max(Check.scaled(160), 16);
    for (int number = 0; number < count; number++) check(number);
  }
}
