// Arguments and results of every type cross between interpreted, compiled and reflective callers.
// expect-log: compiled Arguments::mixed
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;

public class Arguments implements Opcodes {
  static List<Object> mixed(byte a, double b, Object c, long d, float e, char f, Object g, short h,
      double i, boolean j, int k, float l, long m, double n, Object o, double p, double q, float r,
      double s, float t, int u, Object v) {
    return List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v);
  }

  static List<Object> callMixed(int x) {
    return mixed((byte) x, x + 1, "c" + x, x + 3L << 32, x + 4, (char) x, List.of(x), (short) x, x + 8,
        x < 0, x + 10, x + 11, x + 12, x + 13, "o" + x, x + 15, x + 16, x + 17, x + 18, x + 19, x + 20, "v" + x);
  }

  // Each level passes its arguments on in another order.
  static long permute(int depth, int a, int b, int c, long d, long e, long f, double x, double y, double z) {
    if (depth == 0) return (long) (((((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + x) * 10 + y) * 10) + z);
    return permute(depth - 1, b, c, a, f, d, e, y, x, z);
  }

  static final Class<?>[] TYPES = {int.class, long.class, float.class, double.class, String.class};

  /** `get` passes `values` to `collect`, a method with that many parameters, which returns them. */
  static Class<?> generate(String name, Class<?>[] types, Object[] values) throws Exception {
    Type[] parameters = Arrays.stream(types).map(Type::getType).toArray(Type[]::new);
    String descriptor = Type.getMethodDescriptor(Type.getType(Object.class), parameters);
    return new ClassBuilder(name, "java/lang/Object", "java/util/function/Supplier")
        .method(ACC_PUBLIC, "collect", descriptor, code -> {
          code.visitLdcInsn(types.length);
          code.visitTypeInsn(ANEWARRAY, "java/lang/Object");
          for (int i = 0, slot = 1; i < types.length; slot += parameters[i++].getSize()) {
            code.visitInsn(DUP);
            code.visitLdcInsn(i);
            code.visitVarInsn(parameters[i].getOpcode(ILOAD), slot);
            Type box = Type.getType(values[i].getClass());
            if (types[i].isPrimitive()) {
              code.visitMethodInsn(INVOKESTATIC, box.getInternalName(), "valueOf", Type.getMethodDescriptor(box, parameters[i]), false);
            }
            code.visitInsn(AASTORE);
          }
          code.visitInsn(ARETURN);
        })
        .method(ACC_PUBLIC, "get", "()Ljava/lang/Object;", code -> {
          code.visitVarInsn(ALOAD, 0);
          for (Object value : values) code.visitLdcInsn(value);
          code.visitMethodInsn(INVOKEVIRTUAL, name, "collect", descriptor, false);
          code.visitInsn(ARETURN);
        }).define();
  }

  static void checkSignature(Random random, int count) throws Throwable {
    Class<?>[] types = new Class<?>[count];
    Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      int kind = random.nextInt(TYPES.length);
      types[i] = TYPES[kind];
      values[i] = List.of(random.nextInt(), random.nextLong(), random.nextFloat(), random.nextDouble(), "s" + i).get(kind);
    }
    Class<?> generated = generate("Signature" + count, types, values);
    Supplier<?> caller = (Supplier<?>) generated.getConstructor().newInstance();
    Method collect = generated.getMethod("collect", types);
    // First the callee becomes hot by itself, then the caller does.
    for (int i = 0; i < Check.scaled(Check.HOT / 2); i++) Check.equal(values, collect.invoke(caller, values));
    Check.hot(() -> Check.equal(values, caller.get()));
    Check.equal(values, MethodHandles.lookup().unreflect(collect).bindTo(caller).invokeWithArguments(values));
  }

  public static void main(String[] args) throws Throwable {
    Check.hot(() -> {
      Check.equal("[-100, -99.0, c-100, -416611827712, -96.0, \uff9c, [-100], -100, -92.0, true, -90, -89.0, -88,"
          + " -87.0, o-100, -85.0, -84.0, -83.0, -82.0, -81.0, -80, v-100]", callMixed(-100).toString());
      Check.equal(231645879, permute(7, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    });
    Random random = new Random(5);
    for (int count : new int[] {0, 5, 9, 17, 40, 140}) checkSignature(random, count);
  }
}
