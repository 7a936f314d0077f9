// The VM links javac's lambdas and concatenations itself, and they behave as the library's do.
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Shortcuts {
  interface Wide { double apply(long a, double b, int c); }
  interface Marked extends Runnable, Serializable {}
  interface Greeter {
    private String name() { return "you"; }
    default Supplier<String> greeting() { return () -> "hello " + name(); }
  }

  static class Noisy {
    static final List<String> CALLS = new ArrayList<>();
    final String text;
    Noisy(String text) { this.text = text; }
    @Override public String toString() { CALLS.add(text); return text; }
  }

  private int base = 40;
  private int plus(int x) { return base + x; }
  static int twice(int x) { return 2 * x; }
  static long widened(long x) { return x + 1; }
  static Integer nothing() { return null; }

  @SuppressWarnings({"unchecked", "rawtypes"})
  static void conversions() {
    Function<Integer, Integer> boxes = Shortcuts::twice;
    Check.equal(6, (int) boxes.apply(3));
    Check.fails(ClassCastException.class, () -> ((Function) boxes).apply("3"));
    Check.fails(NullPointerException.class, () -> boxes.apply(null));
    IntSupplier unboxes = Shortcuts::nothing;
    Check.fails(NullPointerException.class, unboxes::getAsInt);
    IntToLongFunction widens = Shortcuts::widened;
    Check.equal(8L, widens.applyAsLong(7));
    LongConsumer discards = Shortcuts::widened;
    discards.accept(1);
    IntFunction<Object> boxesArgument = Objects::requireNonNull;
    Check.equal(5, (int) boxesArgument.apply(5));
    Function<String, StringBuilder> constructs = StringBuilder::new;
    Check.equal("x", constructs.apply("x").toString());
    ToIntFunction<List<?>> ofInterface = List::size;
    Check.equal(2, ofInterface.applyAsInt(List.of(1, 2)));
  }

  static void captures(long big, double half, char letter) {
    Wide wide = (a, b, c) -> a + b + c + big + half + letter;
    Check.equal(1 + 2.0 + 3 + big + half + letter, wide.apply(1, 2, 3));
    IntUnaryOperator bound = new Shortcuts()::plus;
    Check.equal(42, bound.applyAsInt(2));
    Check.equal("hello you", new Greeter() {}.greeting().get());
  }

  static Runnable constant() { return () -> {}; }

  static void reflection(int captured) {
    Check.equal(true, constant() == constant());
    IntSupplier lambda = () -> captured;
    Class<?> type = lambda.getClass();
    Check.equal(true, type.isHidden() && type.isSynthetic());
    Check.equal(true, type.getName().startsWith("Shortcuts$$Lambda"));
    Check.equal(Shortcuts.class, type.getNestHost());
    Check.equal(Shortcuts.class.getProtectionDomain(), type.getProtectionDomain());
    Check.equal(List.of("getAsInt"),
        Arrays.stream(type.getDeclaredMethods()).map(Method::getName).toList());
    Check.equal("arg$1", type.getDeclaredFields()[0].getName());
    Check.equal(1, type.getDeclaredConstructors().length);
  }

  @SuppressWarnings("unchecked")
  static <T> T copy(T original) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) { out.writeObject(original); }
    return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  static void serialization(long big, String text) throws Exception {
    Supplier<String> lambda = (Supplier<String> & Serializable) () -> text + big;
    Check.equal("n5", copy(lambda).get());
    copy((Marked) () -> {}).run();
    Check.equal(-1, copy(Map.Entry.<Integer, Integer>comparingByKey())
        .compare(Map.entry(1, 0), Map.entry(2, 0)));
    Check.fails(NotSerializableException.class, () -> copy(constant()));
  }

  static void concatenation(byte b, short s, char c, long l, float f, double d, boolean z, Object n) {
    Check.equal("-1-2€-9223372036854775808|0.5|1.0E300|true|null",
        "" + b + s + c + l + "|" + f + "|" + d + "|" + z + "|" + n);
    Check.equal("\1€\2-1\0é", "\1" + c + "\2" + b + "\0é");
    Check.equal("nullnull", n + "" + new Noisy(null));
    String same = "same";
    Check.equal(false, same + "" == same);
    Noisy.CALLS.clear();
    Check.equal("a1b.c", new Noisy("a") + "1" + new Noisy("b") + '.' + new Noisy("c"));
    Check.equal(List.of("a", "b", "c"), Noisy.CALLS);
  }

  public static void main(String[] args) throws Exception {
    serialization(5, "n");
    reflection(1);
    Check.hot(() -> {
      captures(1L << 40, 0.5, 'x');
      concatenation((byte) -1, (short) -2, '€', Long.MIN_VALUE, 0.5f, 1e300, true, null);
    });
    conversions();
  }
}
