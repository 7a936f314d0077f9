// Base64, checksums of direct buffers, Unsafe's blocks and the clocks, against plain loops.
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import jdk.internal.misc.Unsafe;

public class ByteRoutines {
  static final Random RANDOM = new Random(9);
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final long BASE = 16; // of an array's elements
  static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(1000);

  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  static byte[] encode(byte[] bytes, String alphabet) {
    byte[] text = new byte[(bytes.length * 8 + 5) / 6];
    for (int i = 0; i < text.length; i++) {
      int at = i * 6 / 8;
      int pair = (bytes[at] & 0xff) << 8 | (at + 1 < bytes.length ? bytes[at + 1] & 0xff : 0);
      text[i] = (byte) alphabet.charAt(pair >> 10 - i * 6 % 8 & 63);
    }
    return text;
  }

  static void base64(int round, Base64.Encoder encoder, Base64.Decoder decoder, String alphabet) {
    byte[] bytes = bytes(round % 300);
    byte[] text = encode(bytes, alphabet);
    Check.equal(text, encoder.withoutPadding().encode(bytes));
    Check.equal(bytes, decoder.decode(text));
    byte[] shared = encoder.encode(bytes);
    byte[] expected = shared.clone();
    System.arraycopy(bytes, 0, expected, 0, bytes.length);
    Check.equal(bytes.length, decoder.decode(shared, shared));
    Check.equal(expected, shared);
    byte stranger = (byte) round;
    if (text.length != 0 && alphabet.indexOf(stranger) < 0 && stranger != '=') {
      text[RANDOM.nextInt(text.length)] = stranger;
      Check.fails(IllegalArgumentException.class, () -> decoder.decode(text));
    }
    byte[] lines = Base64.getMimeEncoder(RANDOM.nextInt(200), new byte[] {'\n'}).encode(bytes);
    Check.equal(bytes, Base64.getMimeDecoder().decode(lines));
  }

  static void checksum(Checksum checksum, int length) {
    byte[] bytes = bytes(length);
    checksum.update(bytes);
    checksum.update(bytes);
    long expected = checksum.getValue();
    checksum.reset();
    for (byte b : bytes) checksum.update(b);
    int start = RANDOM.nextInt(64);
    checksum.update(DIRECT.clear().put(start, bytes).position(start).limit(start + length));
    Check.equal(expected, checksum.getValue());
    Check.equal(-1, DIRECT.position(start).mismatch(ByteBuffer.wrap(bytes)));
    if (length == 0) return;
    int changed = RANDOM.nextInt(length);
    bytes[changed]++;
    Check.equal(changed, ByteBuffer.wrap(bytes).mismatch(DIRECT));
  }

  // The two runs overlap in every way.
  static void blocks(int elementSize) {
    int size = RANDOM.nextInt(130) / elementSize * elementSize;
    int from = RANDOM.nextInt(70);
    int to = RANDOM.nextInt(70);
    byte[] bytes = bytes(200);
    byte[] expected = bytes.clone();
    for (int i = 0; i < size; i++) expected[to + i] = bytes[from + (i ^ elementSize - 1)];
    long address = UNSAFE.allocateMemory(bytes.length);
    UNSAFE.copyMemory(bytes, BASE, null, address, bytes.length);
    if (elementSize == 1) {
      UNSAFE.copyMemory(address + from, address + to, size);
    } else {
      UNSAFE.copySwapMemory(address + from, address + to, size, elementSize);
    }
    UNSAFE.copyMemory(null, address, bytes, BASE, bytes.length);
    UNSAFE.freeMemory(address);
    Check.equal(expected, bytes);
    Arrays.fill(expected, from, from + size, (byte) -to);
    UNSAFE.setMemory(bytes, BASE + from, size, (byte) -to);
    Check.equal(expected, bytes);
  }

  // These loops never end if a reading is hoisted from them.
  static void clocksAdvance(boolean waits) {
    long nanoseconds = System.nanoTime();
    while (System.nanoTime() == nanoseconds) {}
    long milliseconds = System.currentTimeMillis();
    while (waits && System.currentTimeMillis() == milliseconds) {}
    Check.that(Math.abs(Instant.now().toEpochMilli() - milliseconds) < 3_600_000);
  }

  static void mixedStrings(int length) {
    char[] chars = new char[length + 1];
    for (int i = 0; i <= length; i++) chars[i] = (char) RANDOM.nextInt(256);
    String narrow = new String(chars, 0, RANDOM.nextInt(length + 2));
    int at = RANDOM.nextInt(length + 1);
    int expected = at < narrow.length() ? -0x100 : narrow.length() - chars.length;
    chars[at] += 0x100;
    String wide = new String(chars);
    Check.equal(chars, wide.toCharArray());
    Check.equal(expected, narrow.compareTo(wide));
    Check.equal(-expected, wide.compareTo(narrow));
  }

  public static void main(String[] args) {
    for (int round = 0; round < Check.scaled(900); round++) {
      base64(round, Base64.getEncoder(), Base64.getDecoder(), LETTERS + "+/");
      base64(round, Base64.getUrlEncoder(), Base64.getUrlDecoder(), LETTERS + "-_");
      checksum(round % 3 == 0 ? new CRC32() : round % 3 == 1 ? new CRC32C() : new Adler32(), round);
      for (int elementSize = 1; elementSize <= 8; elementSize *= 2) blocks(elementSize);
      clocksAdvance(round % 100 == 0);
      mixedStrings(round % 70);
    }
  }
}
