import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Cases about what the language itself offers. */
final class Language {
  private Language() {}

  static final class BoxedSum implements Cliffs.Case {
    final int[] values = Cliffs.numbers(20_000, 100_000);

    public long round() {
      Long sum = 0L;
      for (Integer value : values) sum += value;
      return sum;
    }
  }

  static final class Varargs implements Cliffs.Case {
    static int weigh(Object... parts) {
      int weight = 0;
      for (Object part : parts) weight += part instanceof Integer number ? number : part.toString().length();
      return weight;
    }

    public long round() {
      long sum = 0;
      for (int i = 0; i < 10_000; i++) sum += weigh(i, "text", i + 1) + weigh("only");
      return sum;
    }
  }

  static final class Resources implements Cliffs.Case {
    int open;

    final class Lease implements AutoCloseable {
      Lease() { open++; }
      public void close() { open--; }
    }

    public long round() {
      long sum = 0;
      for (int i = 0; i < 50_000; i++) {
        try (Lease outer = new Lease(); Lease inner = new Lease()) {
          sum = sum * 3 + open + (outer == inner ? 1 : i);
        }
      }
      return sum;
    }
  }

  static final class ObjectClones implements Cliffs.Case {
    static final class Point implements Cloneable {
      int x, y;
      String name = "p";

      Point moved(int by) throws CloneNotSupportedException {
        Point copy = (Point) clone();
        copy.x += by;
        return copy;
      }
    }

    public long round() throws CloneNotSupportedException {
      Point point = new Point();
      for (int i = 0; i < 20_000; i++) point = point.moved(i);
      return point.x + point.y;
    }
  }

  static final class CovariantStores implements Cliffs.Case {
    final Object[][] rows = {new String[64], new CharSequence[64], new Comparable<?>[64], new Object[64]};
    final String[] words = Cliffs.words(64);

    public long round() {
      for (int i = 0; i < 40_000; i++) rows[i & 3][i >> 2 & 63] = words[i % 61];
      return rows[1][7].hashCode();
    }
  }

  static final class ArrayCasts implements Cliffs.Case {
    final Object[] values = {new String[1], new Integer[2], new int[3], new StringBuilder[4], "text", new String[1][1]};

    public long round() {
      long sum = 0;
      for (int i = 0; i < 30_000; i++) {
        Object value = values[i % values.length];
        sum += value instanceof CharSequence[] texts ? texts.length : value instanceof Comparable<?>[] ? 100 : 7;
      }
      return sum;
    }
  }

  static final class DeepHierarchy implements Cliffs.Case {
    static class A {}
    static class B extends A {}
    static class C extends B {}
    static class D extends C {}
    static class E extends D {}
    static class F extends E {}
    static class G extends F {}
    static class H extends G {}
    static class I extends H {}
    static class J extends I {}

    final Object[] values = {new A(), new H(), new I(), new J(), "text"};

    public long round() {
      long sum = 0;
      for (int i = 0; i < 30_000; i++) sum += values[i % values.length] instanceof H ? 1 : 3;
      return sum;
    }
  }

  static final class ComposedLambdas implements Cliffs.Case {
    final IntUnaryOperator chain = ((IntUnaryOperator) x -> x + 3).andThen(x -> x * 5).compose(x -> x ^ 9).andThen(x -> x >> 1);

    public long round() {
      long sum = 0;
      for (int i = 0; i < 20_000; i++) sum += chain.applyAsInt(i);
      return sum;
    }
  }

  static final class UnsignedMath implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (int i = 1; i < 20_000; i++) {
        int x = i * 0x9e3779b9;
        long y = i * 0x9e3779b97f4a7c15L;
        sum += Integer.divideUnsigned(x, i) + Long.remainderUnsigned(y, i) + Integer.compareUnsigned(x, i) + Long.compareUnsigned(y, sum);
      }
      return sum;
    }
  }

  static final class Rounding implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (int i = 0; i < 20_000; i++) {
        double x = (i - 10_000) * 0.37;
        sum += Math.round(x) + Math.round((float) x) + (long) Math.signum(x) + (int) Math.copySign(3, x) + Math.floorMod(i - 999, 7);
      }
      return sum;
    }
  }

  static final class FusedProducts implements Cliffs.Case {
    final double[] values = Arrays.stream(Cliffs.numbers(20_000, 100)).asDoubleStream().toArray();

    public long round() {
      double sum = 0;
      for (double x : values) sum += Math.fma(Math.fma(x, 0.5, 1), x, 2);
      return (long) sum;
    }
  }

  static final class BitTricks implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (int i = 1; i < 30_000; i++) {
        sum += Integer.reverse(i) + Long.highestOneBit(sum) + Integer.signum(i - 99) + Short.reverseBytes((short) i) + Float.floatToIntBits(i);
      }
      return sum;
    }
  }

  static final class LongDivision implements Cliffs.Case {
    final int[] divisors = Cliffs.numbers(20_000, 1000);

    public long round() {
      long sum = 1L << 40;
      for (int divisor : divisors) sum += sum / (divisor + 1000) % 1_000_003;
      return sum;
    }
  }

  static final class JaggedRows implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (int i = 0; i < 2000; i++) sum += (new boolean[2 + i % 7][3][1 + i % 3])[1][2].length;
      return sum;
    }
  }

  static final class LooseHandles implements Cliffs.Case {
    final MethodHandle length, larger;

    LooseHandles() throws ReflectiveOperationException {
      length = MethodHandles.lookup().findVirtual(String.class, "length", MethodType.methodType(int.class));
      larger = MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(long.class, long.class, long.class));
    }

    public long round() throws Throwable {
      long sum = 0;
      for (int i = 0; i < 5000; i++) sum += (Integer) length.invoke((Object) "text") + (long) larger.invoke(i, 77);
      return sum + (Long) larger.invokeWithArguments(List.of(1, 2));
    }
  }

  static final class ReflectedArrays implements Cliffs.Case {
    final Object[] arrays = {new int[9], new String[9], new double[9]};

    public long round() {
      long sum = 0;
      for (int i = 0; i < 3000; i++) {
        Object array = arrays[i % 3];
        Object copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
        Array.set(copy, i % 9, Array.get(array, 4));
        sum += Array.getLength(copy);
      }
      return sum;
    }
  }

  static final class ClassQuestions implements Cliffs.Case {
    final Class<?>[] types = {String.class, Integer.class, List.class, int[].class, Thread.State.class, Comparable.class};

    public long round() {
      long sum = 0;
      for (int i = 0; i < 10_000; i++) {
        Class<?> type = types[i % types.length];
        sum += (types[i % 5].isAssignableFrom(type) ? 1 : 0) + (type.isInterface() ? 2 : 0) + (type.isPrimitive() ? 4 : 0)
            + (type.isEnum() ? 8 : 0) + type.getModifiers() + type.getSimpleName().length();
      }
      return sum;
    }
  }

  static final class ClassLookups implements Cliffs.Case {
    public long round() throws ReflectiveOperationException {
      long sum = 0;
      for (int i = 0; i < 500; i++) {
        Class<?> type = Class.forName(i % 2 == 0 ? "java.util.ArrayList" : "java.lang.String");
        sum += type.getMethod("isEmpty").getName().length() + (type.isAnnotationPresent(Deprecated.class) ? 1 : 0);
      }
      return sum;
    }
  }
}
