// instanceof, checkcast and aastore agree with the rules of JVMS 6.5, worked out by reflection.
// expect-log: compiled TypeChecks::checkAgainstConstants
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

public class TypeChecks {
  interface I {} interface J extends I {} interface K {} interface L extends J, K {}
  static class C0 {} static class C1 extends C0 {} static class C2 extends C1 implements I {}
  static class C3 extends C2 {} static class C4 extends C3 {} static class C5 extends C4 {}
  static class C6 extends C5 {} static class C7 extends C6 implements K {} static class C8 extends C7 {}
  static class C9 extends C8 {} static class C10 extends C9 {} static class C11 extends C10 {}
  static class C12 extends C11 {} static class C13 extends C12 {} static class C14 extends C13 {}
  static class C15 extends C14 {} static class C16 extends C15 {} static class C17 extends C16 implements L {}
  static final class Branch extends C16 {}

  static boolean isSubtype(Class<?> type, Class<?> target) {
    if (type == null || type == target) return type != null;
    if (type.isPrimitive() || target.isPrimitive()) return false;
    if (target == Object.class) return true;
    if (type.isArray()) {
      return target.isArray() ? isSubtype(type.componentType(), target.componentType())
          : target == Cloneable.class || target == Serializable.class;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (isSubtype(implemented, target)) return true;
    }
    return isSubtype(type.getSuperclass(), target);
  }

  static final Class<?>[] TARGETS = {C1.class, C7.class, C8.class, C17.class, Branch.class, I.class,
      L.class, Cloneable.class, Object[].class, I[].class, C9[].class, int[].class, Serializable[].class, K[][].class};

  static Object cast(Object o, int target) {
    return switch (target) {
      case 0 -> (C1) o; case 1 -> (C7) o; case 2 -> (C8) o; case 3 -> (C17) o; case 4 -> (Branch) o;
      case 5 -> (I) o; case 6 -> (L) o; case 7 -> (Cloneable) o; case 8 -> (Object[]) o;
      case 9 -> (I[]) o; case 10 -> (C9[]) o; case 11 -> (int[]) o; case 12 -> (Serializable[]) o;
      default -> (K[][]) o;
    };
  }

  static void checkAgainstConstants(Object o, int target) {
    boolean[] results = {o instanceof C1, o instanceof C7, o instanceof C8, o instanceof C17,
        o instanceof Branch, o instanceof I, o instanceof L, o instanceof Cloneable,
        o instanceof Object[], o instanceof I[], o instanceof C9[], o instanceof int[],
        o instanceof Serializable[], o instanceof K[][]};
    boolean expected = o != null && isSubtype(o.getClass(), TARGETS[target]);
    Check.equal(expected, results[target]);
    Check.equal(expected, TARGETS[target].isInstance(o));
    if (o != null) Check.equal(expected, TARGETS[target].isAssignableFrom(o.getClass()));
    Object[] array = (Object[]) Array.newInstance(TARGETS[target], 1);
    if (expected || o == null) {
      Check.same(o, array[0] = cast(o, target));
    } else {
      Check.fails(ClassCastException.class, () -> cast(o, target));
      Check.fails(ArrayStoreException.class, o.getClass().getName(), () -> array[0] = o);
    }
  }

  public static void main(String[] args) {
    List<Object> samples = new ArrayList<>();
    samples.add(null);
    for (Object o : List.of(new Object(), new C0(), new C2(), new C7(), new C9(), new C16(), new C17(), new Branch(), "")) {
      samples.add(o);
      samples.add(Array.newInstance(o.getClass(), 0));
      samples.add(Array.newInstance(o.getClass(), 0, 0));
    }
    samples.addAll(List.of(new int[0], new long[0], new int[0][], new L[0], new K[0], new L[0][]));
    for (int round = 0; round < Check.scaled(4) - 2; round++) {
      for (Object sample : samples) {
        for (int target = 0; target < TARGETS.length; target++) checkAgainstConstants(sample, target);
      }
    }
    Check.fails(ClassCastException.class, "class java.lang.String cannot be cast to class TypeChecks$I"
        + " (java.lang.String is in module java.base of loader 'bootstrap';"
        + " TypeChecks$I is in unnamed module of loader 'app')", () -> cast("", 5));
    Check.fails(ClassCastException.class, "class [J cannot be cast to class [I"
        + " ([J and [I are in module java.base of loader 'bootstrap')", () -> cast(new long[0], 11));
  }
}
