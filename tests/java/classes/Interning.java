// Equal strings intern to one object, however they were made and while the table is rebuilt.
public class Interning {
  public static void main(String[] args) {
    for (String literal : new String[] {"", "plain", "caf\u00e9", "nul\0", "\u03a9", "\ud83d\ude00", "\ud800"}) {
      Check.same(literal, new String(literal.toCharArray()).intern());
    }
    // The same bytes in the two encodings.
    Check.that("\u4141".intern() != "AA".intern());

    String[] kept = new String[Check.scaled(200)];
    for (int i = 0; i < kept.length * 50; i++) {
      String interned = Integer.toString(i, 7).concat("!").intern();
      if (i % 50 == 0) kept[i / 50] = interned;
      if (i % 4000 == 0) System.gc();
    }
    for (String survivor : kept) Check.same(survivor, new String(survivor).intern());
  }
}
