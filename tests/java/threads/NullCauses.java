// A NullPointerException says what failed and what was null.
public class NullCauses {
  NullCauses link;
  static long[][] table = new long[1][];

  static int zero() { return 0; }
  static NullCauses nothing() { return null; }

  static void ofField() { new NullCauses().link.link = null; }
  static void ofElement() { table[zero()][0] = 1; }
  static void ofResult() { nothing().toString(); }
  static void ofChoice() { (zero() == 0 ? nothing() : null).link = null; }
  static void ofCast() { ((String) (Object) nothing()).contentEquals(new StringBuffer()); }
  static void ofNew() { throw new NullPointerException(); }

  static void check(String message, Check.Action action) {
    Check.equal(message, Check.fails(NullPointerException.class, action).getMessage());
  }

  public static void main(String[] args) {
    check("Cannot assign field \"link\" because \"link\" is null", NullCauses::ofField);
    check("Cannot store to long array because \"NullCauses.table[NullCauses.zero()]\" is null",
        NullCauses::ofElement);
    String because = " because the return value of \"NullCauses.nothing()\" is null";
    check("Cannot invoke \"Object.toString()\"" + because, NullCauses::ofResult);
    check("Cannot invoke \"String.contentEquals(StringBuffer)\"" + because, NullCauses::ofCast);
    check("Cannot assign field \"link\"", NullCauses::ofChoice);
    check(null, NullCauses::ofNew);
    check(null, () -> System.arraycopy(null, 0, args, 0, 0));
    java.util.function.Function<String, String> hidden = String::trim;
    check(null, () -> hidden.apply(null));
  }
}
