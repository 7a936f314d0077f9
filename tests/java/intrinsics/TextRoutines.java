// The routines on strings agree with plain loops over their chars.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Random;

public class TextRoutines {
  static final Random RANDOM = new Random(2);
  // Some share a byte with others, or differ in its sign.
  static final String RARE = "\0\u007f\u0080\u00e1\u00ff\u0100\u0161\u6100\uffff";

  static char[] randomText(int length) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) text[i] = (char) ('a' + RANDOM.nextInt(3));
    for (int rare = RANDOM.nextInt(3); rare > 0 && length > 0; rare--) {
      text[RANDOM.nextInt(length)] = RARE.charAt(RANDOM.nextInt(RARE.length()));
    }
    return text;
  }

  static void checkText(char[] expected, CharSequence actual) {
    Check.equal(expected.length, actual.length());
    for (int i = 0; i < expected.length; i++) Check.equal(expected[i], actual.charAt(i));
  }

  static int compare(char[] a, char[] b) {
    for (int i = 0; i < a.length && i < b.length; i++) {
      if (a[i] != b[i]) return a[i] - b[i];
    }
    return a.length - b.length;
  }

  static int indexOf(char[] text, char[] wanted, int from) {
    for (int i = Math.min(Math.max(from, 0), text.length); i + wanted.length <= text.length; i++) {
      int same = 0;
      while (same < wanted.length && text[i + same] == wanted[same]) same++;
      if (same == wanted.length) return i;
    }
    return -1;
  }

  static void comparing(char[] text, String string) {
    int hash = 0;
    for (char unit : text) hash = 31 * hash + unit;
    Check.equal(hash, string.hashCode());
    char[] other = randomText(Math.max(0, text.length + RANDOM.nextInt(3) - 1));
    int shared = Math.min(text.length, other.length);
    System.arraycopy(text, 0, other, 0, RANDOM.nextBoolean() ? shared : RANDOM.nextInt(shared + 1));
    Check.equal(compare(text, other), string.compareTo(new String(other)));
    Check.equal(compare(text, other) == 0, string.equals(new String(other)));
  }

  static void searching(char[] text, String string) {
    char[] wanted = randomText(RANDOM.nextInt(7));
    if (wanted.length <= text.length && RANDOM.nextBoolean()) {
      System.arraycopy(
          text, RANDOM.nextInt(text.length - wanted.length + 1), wanted, 0, wanted.length);
    }
    int from = RANDOM.nextInt(text.length + 4) - 2;
    Check.equal(indexOf(text, wanted, 0), string.indexOf(new String(wanted)));
    Check.equal(indexOf(text, wanted, from), string.indexOf(new String(wanted), from));
    // Past its length, the builder holds more that would match.
    StringBuilder builder = new StringBuilder(string).append(wanted);
    builder.setLength(text.length);
    Check.equal(indexOf(text, wanted, from), builder.indexOf(new String(wanted), from));
    char unit = RARE.charAt(RANDOM.nextInt(RARE.length()));
    Check.equal(indexOf(text, new char[] {unit}, from), string.indexOf(unit, from));
  }

  static void encoding(char[] text, String string, Charset charset, int highest) {
    int fitting = 0;
    while (fitting < text.length && text[fitting] <= highest) fitting++;
    ByteBuffer encoded = ByteBuffer.allocate(text.length + 3).position(3);
    charset.newEncoder().encode(CharBuffer.wrap(text), encoded, true);
    Check.equal(3 + fitting, encoded.position());
    byte[] bytes = string.getBytes(charset);
    for (int i = 0; i < text.length; i++) {
      Check.equal(i < fitting ? (byte) text[i] : 0, encoded.get(3 + i));
      Check.equal(text[i] <= highest ? (byte) text[i] : '?', bytes[i]);
    }
  }

  static void recoding(char[] text, String string) {
    checkText(text, string);
    checkText(text, CharBuffer.wrap(string.toCharArray()));
    checkText(text, new String(string.getBytes(UTF_8), UTF_8));
    StringBuilder wide = new StringBuilder("\u0100").append(string);
    checkText(text, wide.substring(1));
    Check.that(string.equals(wide.substring(1)));
    wide.setCharAt(0, '\u8001');
    Check.equal('\u8001', wide.charAt(0));
    encoding(text, string, ISO_8859_1, 0xff);
    encoding(text, string, US_ASCII, 0x7f);
  }

  public static void main(String[] args) {
    for (int round = 0; round < Check.scaled(3000); round++) {
      char[] text = randomText(RANDOM.nextInt(round % 10 == 0 ? 200 : 70));
      String string = new String(text);
      comparing(text, string);
      searching(text, string);
      recoding(text, string);
    }
  }
}
