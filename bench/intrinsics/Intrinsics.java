import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.zip.CRC32;

/** Times library routines and simple loops, in nanoseconds a call. Arguments choose among them. */
public class Intrinsics {
  static final long NANOS_EACH = 120_000_000;
  static final int LENGTH = 1000;
  static final byte[] BYTES = new byte[LENGTH], OTHER_BYTES = new byte[LENGTH];
  static final int[] INTS = new int[LENGTH], OTHER_INTS = new int[LENGTH];
  static final double[] DOUBLES = new double[LENGTH], OTHER_DOUBLES = new double[LENGTH];
  static final Object[] OBJECTS = new Object[LENGTH];
  static final String TEXT = "a line of plain text. ".repeat(45) + "The end";
  static final String[] WORDS = new String[16];
  static long sink;

  static long sum(int[] values) {
    int sum = 0;
    for (int value : values) sum += value;
    return sum;
  }

  static long scaleAndAdd(double[] to, double[] from, double factor) {
    for (int i = 0; i < to.length; i++) to[i] += from[i] * factor;
    return 0;
  }

  static long xor(byte[] to, byte[] from) {
    for (int i = 0; i < to.length; i++) to[i] ^= from[i];
    return 0;
  }

  static long mix(int[] to, int[] from, int key) {
    for (int i = 0; i < to.length; i++) to[i] = from[i] * 31 + key >>> 3;
    return 0;
  }

  static long stride(byte[] to, int value) {
    for (int i = 0; i < to.length; i += 2) to[i] = (byte) value;
    return 0;
  }

  static long count(int[] counts, byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) counts[bytes[i] + i & 255]++;
    return 0;
  }

  static Map<String, IntToLongFunction> cases() throws NoSuchAlgorithmException {
    for (int i = 0; i < WORDS.length; i++) WORDS[i] = "identifier" + i % 8;
    Random random = new Random(1);
    BigInteger base = new BigInteger(1024, random);
    BigInteger modulus = new BigInteger(1024, random).setBit(0);
    CRC32 crc = new CRC32();
    MessageDigest sha = MessageDigest.getInstance("SHA-256");
    Map<String, IntToLongFunction> all = new LinkedHashMap<>();
    all.put("copy-12-bytes", i -> {
      System.arraycopy(BYTES, i & 63, OTHER_BYTES, 3, 8 + (i & 7));
      return 0;
    });
    all.put("copy-12-references", i -> {
      System.arraycopy(OBJECTS, i & 63, OBJECTS, 100, 8 + (i & 7));
      return 0;
    });
    all.put("equals-11", i -> WORDS[i & 15].equals(WORDS[i + 8 & 15]) ? 1 : 0);
    all.put("compareTo-11", i -> WORDS[i & 15].compareTo(WORDS[i + 3 & 15]));
    all.put("indexOf-1000", i -> TEXT.indexOf("The end", i & 7));
    all.put("hashCode-1000", i -> Arrays.hashCode(BYTES));
    all.put("getBytes-1000", i -> TEXT.getBytes(StandardCharsets.UTF_8).length);
    all.put("sin-log-pow", i -> (long) Math.pow(Math.sin(i) + 2, Math.log(i + 1)));
    all.put("crc32-1000", i -> {
      crc.update(BYTES);
      return 0;
    });
    all.put("sha256-1000", i -> {
      sha.update(BYTES);
      return 0;
    });
    all.put("modPow-1024-bits", i -> base.modPow(BigInteger.valueOf(65537), modulus).signum());
    all.put("loop-sum-ints", i -> sum(INTS));
    all.put("loop-mix-ints", i -> mix(INTS, OTHER_INTS, i));
    all.put("loop-add-doubles", i -> scaleAndAdd(DOUBLES, OTHER_DOUBLES, i));
    all.put("loop-xor-bytes", i -> xor(BYTES, OTHER_BYTES));
    all.put("loop-stride", i -> stride(OTHER_BYTES, i));
    all.put("loop-histogram", i -> count(OTHER_INTS, BYTES));
    return all;
  }

  static long timeBatch(IntToLongFunction timed, int calls) {
    long start = System.nanoTime();
    for (int i = 0; i < calls; i++) sink += timed.applyAsLong(i);
    return System.nanoTime() - start;
  }

  public static void main(String[] args) throws NoSuchAlgorithmException {
    cases().forEach((name, timed) -> {
      if (args.length != 0 && !Arrays.asList(args).contains(name)) return;
      int calls = 1000;
      long best = Long.MAX_VALUE;
      for (long end = System.nanoTime() + NANOS_EACH; System.nanoTime() < end;) {
        best = Math.min(best, timeBatch(timed, calls));
      }
      System.out.printf("%-20s %9.1f%n", name, (double) best / calls);
    });
  }
}
