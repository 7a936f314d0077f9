// What javac builds on invokedynamic: lambdas, method references, concatenation and records.
import java.io.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Lambdas {
  record Point(int x, double y, String name) {}

  int base = 40;

  private int plus(int amount) { return base + amount; }
  static Runnable stateless() { return () -> {}; }
  static int count(Object... values) { return values.length; }

  static Supplier<String> capture(byte a, long b, float c, Object d, double e, char f, boolean g) {
    return () -> a + "|" + b + "|" + c + "|" + d + "|" + e + "|" + f + g;
  }

  @SuppressWarnings("unchecked")
  void references() {
    IntUnaryOperator bound = this::plus;
    BiFunction<Lambdas, Integer, Object> unbound = Lambdas::plus;
    ToLongFunction<Integer> widening = Math::abs;
    Supplier<String> inherited = super::toString;
    IntFunction<long[]> array = long[]::new;
    ToIntBiFunction<String, String> variadic = Lambdas::count;
    Function<Integer, Function<Integer, Integer>> curried = a -> b -> a * b + base;
    Check.equal(List.of(42, 43, 5L, true, 3, 2, 46), List.of(bound.applyAsInt(2), unbound.apply(this, 3),
        widening.applyAsLong(-5), inherited.get().startsWith("Lambdas@"), array.apply(3).length,
        variadic.applyAsInt("", ""), curried.apply(2).apply(3)));
    Check.fails(ClassCastException.class, () -> ((ToLongFunction) widening).applyAsLong("text"));
  }

  static void concatenation(int i, String none) {
    Check.equal("\u0001-7\u0002null€", "\u0001" + i + "\u0002" + none + '€');
    Check.equal("-1|-9223372036854775808|1.5|[]|1.0E-5|étrue",
        capture((byte) -1, Long.MIN_VALUE, 1.5f, List.of(), 1e-5, 'é', true).get());
  }

  static void records() {
    Point point = new Point(1, Double.NaN, null);
    Check.equal("Point[x=1, y=NaN, name=null]", point.toString());
    Check.that(point.equals(new Point(1, Double.NaN, null)) && !point.equals(new Point(1, 0, null)));
    Check.equal((31 + Double.hashCode(Double.NaN)) * 31, point.hashCode());
  }

  @SuppressWarnings("unchecked")
  static void serialization(String captured) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
      output.writeObject((Supplier<String> & Serializable) () -> captured);
    }
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    Check.equal(captured, ((Supplier<String>) copy).get());
  }

  public static void main(String[] args) throws Exception {
    Check.hot(() -> {
      new Lambdas().references();
      concatenation(-7, null);
      records();
      Check.same(stateless(), stateless());
      Check.equal("{0=120, 1=165}", IntStream.rangeClosed(1, 9).map(n -> n * n).boxed()
          .collect(Collectors.groupingBy(n -> n % 2, TreeMap::new, Collectors.summingInt(n -> n))).toString());
    });
    serialization("kept");
  }
}
