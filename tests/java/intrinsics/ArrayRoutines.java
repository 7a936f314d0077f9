// The routines on arrays, objects and classes agree with plain loops, and leave errors to the
// library.
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

public class ArrayRoutines {
  static final Random RANDOM = new Random(1);
  static final Class<?>[] COMPONENTS = {
      byte.class, char.class, short.class, int.class, long.class, Object.class, Byte.class};

  static Object randomArray(Class<?> component, int length) {
    Object array = Array.newInstance(component, length);
    Check.same(component, array.getClass().getComponentType());
    Check.equal(length, Array.getLength(array));
    for (int i = 0; i < length; i++) {
      long bits = RANDOM.nextLong();
      if (array instanceof byte[] a) a[i] = (byte) bits;
      if (array instanceof char[] a) a[i] = (char) bits;
      if (array instanceof short[] a) a[i] = (short) bits;
      if (array instanceof int[] a) a[i] = (int) bits;
      if (array instanceof long[] a) a[i] = bits;
      if (array instanceof Object[] a) a[i] = (byte) bits;
    }
    return array;
  }

  static long at(Object array, int i) {
    if (array instanceof byte[] a) return a[i];
    if (array instanceof char[] a) return a[i];
    if (array instanceof short[] a) return a[i];
    if (array instanceof int[] a) return a[i];
    return array instanceof long[] a ? a[i] : (Byte) ((Object[]) array)[i];
  }

  static long[] contents(Object array) {
    long[] values = new long[Array.getLength(array)];
    for (int i = 0; i < values.length; i++) values[i] = at(array, i);
    return values;
  }

  static void checkContents(long[] expected, Object array) {
    Check.equal(expected.length, Array.getLength(array));
    for (int i = 0; i < expected.length; i++) Check.equal(expected[i], at(array, i));
  }

  static void copyKnowingTypes(Object from, int start, Object to, int place, int count) {
    if (from instanceof byte[] a && to instanceof byte[] b)
      System.arraycopy(a, start, b, place, count);
    else if (from instanceof char[] a && to instanceof char[] b)
      System.arraycopy(a, start, b, place, count);
    else if (from instanceof int[] a && to instanceof int[] b)
      System.arraycopy(a, start, b, place, count);
    else if (from instanceof long[] a && to instanceof long[] b)
      System.arraycopy(a, start, b, place, count);
    else System.arraycopy(from, start, to, place, count);
  }

  static Object cloneOf(Object array) {
    if (array instanceof byte[] a) return a.clone();
    if (array instanceof char[] a) return a.clone();
    if (array instanceof short[] a) return a.clone();
    if (array instanceof int[] a) return a.clone();
    return array instanceof long[] a ? a.clone() : ((Object[]) array).clone();
  }

  static void copying(Class<?> component, int length, boolean mayFail) {
    Object from = randomArray(component, length);
    Class<?> other = component.isPrimitive() ? component : COMPONENTS[5 + RANDOM.nextInt(2)];
    Object to = RANDOM.nextBoolean() ? from : randomArray(other, length);
    int count = RANDOM.nextInt(length + 1);
    int start = RANDOM.nextInt(length - count + 1);
    int place = RANDOM.nextInt(length - count + 1);
    long[] source = contents(from);
    long[] expected = contents(to);
    Object clone = cloneOf(from);
    if (mayFail) {
      int bad =
          new int[] {-1, length - count + 1, Integer.MAX_VALUE, Integer.MIN_VALUE}[length % 4];
      Check.fails(ArrayIndexOutOfBoundsException.class,
          () -> copyKnowingTypes(from, bad, to, place, count));
      Check.fails(ArrayIndexOutOfBoundsException.class,
          () -> copyKnowingTypes(from, start, to, bad, count));
      Check.fails(ArrayIndexOutOfBoundsException.class, () -> copyKnowingTypes(from, 0, to, 0, -1));
      Check.fails(ArrayStoreException.class, () -> copyKnowingTypes(from, 0, new float[1], 0, 0));
      Check.fails(NullPointerException.class, () -> copyKnowingTypes(from, 0, null, 0, 0));
      Check.fails(NegativeArraySizeException.class, () -> Array.newInstance(component, -1));
    }
    copyKnowingTypes(from, start, to, place, count);
    for (int i = 0; i < count; i++) expected[place + i] = source[start + i];
    checkContents(expected, to);
    checkContents(source, clone);
    Check.same(from.getClass(), clone.getClass());
  }

  static void fill(Object array, int from, int to, byte value) {
    boolean isWhole = from == 0 && to == Array.getLength(array);
    if (array instanceof byte[] a) {
      if (isWhole) Arrays.fill(a, value);
      else Arrays.fill(a, from, to, value);
    }
    if (array instanceof char[] a) {
      if (isWhole) Arrays.fill(a, (char) value);
      else Arrays.fill(a, from, to, (char) value);
    }
    if (array instanceof short[] a) Arrays.fill(a, from, to, value);
    if (array instanceof int[] a) {
      if (isWhole) Arrays.fill(a, value);
      else Arrays.fill(a, from, to, value);
    }
    if (array instanceof long[] a) {
      if (isWhole) Arrays.fill(a, value);
      else Arrays.fill(a, from, to, value);
    }
    if (array instanceof Object[] a) {
      if (isWhole) Arrays.fill(a, value);
      else Arrays.fill(a, from, to, value);
    }
  }

  static void filling(Class<?> component, int length, boolean mayFail) {
    Object array = randomArray(component, length);
    int to = RANDOM.nextBoolean() ? length : RANDOM.nextInt(length + 1);
    int from = RANDOM.nextBoolean() ? 0 : RANDOM.nextInt(to + 1);
    byte value = (byte) RANDOM.nextInt();
    long[] expected = contents(array);
    for (int i = from; i < to; i++) expected[i] = component == char.class ? (char) value : value;
    fill(array, from, to, value);
    if (mayFail) {
      Check.fails(IllegalArgumentException.class, () -> fill(array, 1, 0, value));
      Check.fails(ArrayIndexOutOfBoundsException.class, () -> fill(array, -1, to, value));
      Check.fails(ArrayIndexOutOfBoundsException.class, () -> fill(array, from, length + 1, value));
      Check.fails(ArrayStoreException.class, () -> Arrays.fill(new String[1], (Object) value));
    }
    checkContents(expected, array);
  }

  static void comparing(Class<?> component, int length) {
    Object first = randomArray(component, length);
    Object second = cloneOf(first);
    int differs = RANDOM.nextInt(length + 1) - 1;
    if (differs >= 0) fill(second, differs, differs + 1, (byte) (at(first, differs) + 1));
    int from = RANDOM.nextInt(length + 1);
    int inRange = differs < from ? -1 : differs - from;
    int hash = 1;
    for (int i = 0; i < length; i++) hash = 31 * hash + (int) at(first, i);
    if (first instanceof byte[] a && second instanceof byte[] b) {
      Check.equal(differs < 0, Arrays.equals(a, b));
      Check.equal(inRange, Arrays.mismatch(a, from, length, b, from, length));
      Check.equal(
          differs, ByteBuffer.allocateDirect(length).put(a).flip().mismatch(ByteBuffer.wrap(b)));
      Check.equal(hash, Arrays.hashCode(a));
      Check.that(!Arrays.equals(a, null) && !Arrays.equals(a, new byte[length + 1]));
    } else if (first instanceof char[] a && second instanceof char[] b) {
      Check.equal(differs < 0, Arrays.equals(a, b));
      Check.equal(inRange, Arrays.mismatch(a, from, length, b, from, length));
      Check.equal(hash, Arrays.hashCode(a));
    } else if (first instanceof short[] a) {
      Check.equal(hash, Arrays.hashCode(a));
    } else if (first instanceof int[] a && second instanceof int[] b) {
      Check.equal(inRange, Arrays.mismatch(a, from, length, b, from, length));
      Check.equal(hash, Arrays.hashCode(a));
    } else if (first instanceof long[] a && second instanceof long[] b) {
      Check.equal(inRange, Arrays.mismatch(a, from, length, b, from, length));
    }
  }

  static class Plain {
    long value = RANDOM.nextLong();

    Plain copy() throws CloneNotSupportedException { return (Plain) clone(); }
  }

  static final class Copyable extends Plain implements Cloneable {}

  static void objects(int round) throws CloneNotSupportedException {
    Plain original = new Copyable();
    int hash = original.hashCode();
    Plain copy = original.copy();
    Check.that(copy != original && copy.value == original.value && copy instanceof Copyable);
    Check.equal(hash, System.identityHashCode(original));
    Check.equal(0, System.identityHashCode(null));
    if (round % 64 == 0) Check.fails(CloneNotSupportedException.class, () -> new Plain().copy());
    Object referent = round % 2 == 0 ? original : null;
    Check.that(new WeakReference<>(referent).refersTo(referent)
        && !new WeakReference<>(referent).refersTo(copy));
    Check.equal(referent == null, new PhantomReference<>(referent, null).refersTo(null));

    int which = round % 4;
    Class<?> type = new Class<?>[] {int.class, Cloneable.class, int[].class, Plain.class}[which];
    Check.equal(which == 0, type.isPrimitive());
    Check.equal(which == 1, type.isInterface());
    Check.equal(which == 1, Modifier.isInterface(type.getModifiers()));
    Check.equal(which == 2, type.isArray());
    Check.same(which < 2 ? null : Object.class, type.getSuperclass());
    Check.equal(which % 2 == 1, type.isInstance(copy));
    Check.equal(which % 2 == 1, type.isAssignableFrom(Copyable.class));
    Check.that(!type.isInstance(null) && !type.isHidden());
  }

  public static void main(String[] args) throws CloneNotSupportedException {
    for (int round = 0, rounds = Check.scaled(3000); round < rounds; round++) {
      Class<?> component = COMPONENTS[round % COMPONENTS.length];
      int length = RANDOM.nextInt(round % 10 == 0 ? 300 : 70);
      boolean mayFail = round > rounds / 2 && round % 16 == 0;
      copying(component, length, mayFail);
      filling(component, length, mayFail);
      comparing(component, length);
      objects(round);
    }
  }
}
