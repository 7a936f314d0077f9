// String operations, in both encodings and at every length and offset, agree with loops over chars.
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

public class Strings {
  static char[] randomText(Random random, int length) {
    String alphabet = new String[] {"ab", "ab\0\u00e9", "a\u0161\u6100\uffff"}[random.nextInt(3)];
    char[] text = new char[length];
    for (int i = 0; i < length; i++) text[i] = random.nextInt(4) > 0 ? 'a' : alphabet.charAt(random.nextInt(alphabet.length()));
    return text;
  }

  static int indexOf(char[] text, char[] part, int from) {
    search:
    for (int i = from; i + part.length <= text.length; i++) {
      for (int k = 0; k < part.length; k++) {
        if (text[i + k] != part[k]) continue search;
      }
      return i;
    }
    return -1;
  }

  static int compare(char[] a, char[] b) {
    for (int i = 0; i < a.length && i < b.length; i++) {
      if (a[i] != b[i]) return a[i] - b[i];
    }
    return a.length - b.length;
  }

  static void check(char[] a, char[] b, int from) {
    String first = new String(a), second = new String(b);
    int hash = 0;
    for (char c : a) hash = 31 * hash + c;
    Check.equal(hash, first.hashCode());
    Check.equal(compare(a, b), first.compareTo(second));
    Check.equal(compare(a, b) == 0, first.equals(second));
    Check.equal(compare(a, b) == 0, Arrays.equals(a, b));
    Check.equal(indexOf(a, b, from), first.indexOf(second, from));
    if (b.length > 0) Check.equal(indexOf(a, new char[] {b[0]}, from), first.indexOf(b[0], from));
    char[] both = Arrays.copyOf(a, a.length + b.length);
    System.arraycopy(b, 0, both, a.length, b.length);
    Check.equal(both, new StringBuilder(first).append(second).toString().toCharArray());
    Check.equal(Arrays.copyOfRange(a, from, a.length), first.substring(from).toCharArray());
    Check.equal(first, new String(first.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
    Check.same(first.intern(), new String(a).intern());
  }

  public static void main(String[] args) {
    Random random = new Random(6);
    for (int i = 0; i < Check.scaled(3000); i++) {
      int length = random.nextInt(70);
      check(randomText(random, length), randomText(random, i % 2 == 0 ? length : random.nextInt(6)), random.nextInt(length + 1));
    }
    String built = new String(new int[] {0, 0xe9, 0x1f600}, 0, 3).intern();
    System.gc();
    Check.same("\0é😀", built);
  }
}
