import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Inflater;
import javax.crypto.Cipher;
import javax.crypto.KEM;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Times the methods that HotSpot has intrinsics for, in nanoseconds a call. It needs JDK 25, and is
 * run from this source file. Arguments choose among the cases by the start of their names.
 */
public class Candidates {
  interface Batch {
    long run(int calls) throws Exception;
  }

  interface Call {
    long run(int index) throws Exception;
  }

  static final long NANOS_EACH = 1_000_000_000;
  static final int COUNT = 1024;
  static final Random RANDOM = new Random(1);
  static final int[] INTS = RANDOM.ints(COUNT).toArray();
  static final long[] LONGS = RANDOM.longs(COUNT).toArray();
  static final double[] DOUBLES = RANDOM.doubles(COUNT, -3, 3).toArray();
  static final byte[] BYTES = new byte[16_384], OUTPUT = new byte[2 * BYTES.length];
  static final Map<String, Batch> CASES = new LinkedHashMap<>();
  static long sink;
  static Object kept;

  static void add(String name, Call call) {
    CASES.put(name, calls -> {
      long sum = 0;
      for (int i = 0; i < calls; i++) sum += call.run(i);
      return sum;
    });
  }

  static long keep(Object object) {
    kept = object;
    return 0;
  }

  static int anInt(int i) { return INTS[i & COUNT - 1]; }
  static long aLong(int i) { return LONGS[i & COUNT - 1]; }
  static double aDouble(int i) { return DOUBLES[i & COUNT - 1]; }
  static float aFloat(int i) { return (float) aDouble(i); }

  // Each has a loop of its own, as a call through an interface would take longer than the method.
  static void addSmallMethods() {
    CASES.put("reverse", n -> { long s = 0; while (n-- > 0) s += Integer.reverse(anInt(n)) + Long.reverse(aLong(n)); return s; });
    CASES.put("reverseBytes", n -> { long s = 0; while (n-- > 0) s += Short.reverseBytes((short) anInt(n)) + Character.reverseBytes((char) n); return s; });
    CASES.put("compress", n -> { long s = 0; while (n-- > 0) s += Integer.compress(n, anInt(n)) + Long.compress(n, aLong(n)); return s; });
    CASES.put("expand", n -> { long s = 0; while (n-- > 0) s += Integer.expand(n, anInt(n)) + Long.expand(n, aLong(n)); return s; });
    CASES.put("round", n -> { long s = 0; while (n-- > 0) s += Math.round(aDouble(n)) + Math.round(aFloat(n)); return s; });
    CASES.put("signum", n -> { double s = 0; while (n-- > 0) s += Math.signum(aDouble(n)); return (long) s; });
    CASES.put("copySign", n -> { double s = 0; while (n-- > 0) s += Math.copySign(2, aDouble(n)); return (long) s; });
    CASES.put("fma", n -> { double s = 0; while (n-- > 0) s += Math.fma(aDouble(n), 3, 1); return (long) s; });
    CASES.put("isFinite", n -> { long s = 0; while (n-- > 0) s += Double.isFinite(aDouble(n)) && !Float.isInfinite(aFloat(n)) ? 1 : 0; return s; });
    CASES.put("toBits", n -> { long s = 0; while (n-- > 0) s += Double.doubleToLongBits(aDouble(n)) + Float.floatToIntBits(aFloat(n)); return s; });
    CASES.put("toFloat16", n -> { long s = 0; while (n-- > 0) s += Float.floatToFloat16(aFloat(n)); return s; });
    CASES.put("fromFloat16", n -> { float s = 0; while (n-- > 0) s += Float.float16ToFloat((short) (anInt(n) & 0xbfff)); return (long) s; });
    CASES.put("StrictMath.max", n -> { double s = 0; while (n-- > 0) s += StrictMath.max(aDouble(n), 1); return (long) s; });
    CASES.put("isDigit", n -> { long s = 0; while (n-- > 0) { int c = anInt(n) & 0x7f; s += (Character.isDigit(c) ? 1 : 0) + (Character.isWhitespace(c) ? 2 : 0) + (Character.isUpperCase(c) ? 4 : 0); } return s; });
  }

  static void addLanguage() {
    add("log10", i -> (long) Math.log10(4 + aDouble(i)));
    add("cbrt", i -> (long) Math.cbrt(aDouble(i)));
    add("tanh", i -> (long) Math.tanh(aDouble(i)));
    add("atan2", i -> (long) Math.atan2(aDouble(i), aDouble(i + 1)));
    add("Integer.toString", i -> keep(Integer.toString(anInt(i))));
    Object[] words = new String[12];
    add("copyOf-12", i -> keep(Arrays.copyOf(words, 8 + (i & 7))));
    add("forEach-range-100", i -> {
      IntStream.range(0, 100).forEach(k -> OUTPUT[k] = (byte) i);
      return 0;
    });
    char[] wide = "a line of \u0416 text. ".repeat(6).toCharArray();
    add("String-of-100-chars", i -> keep(new String(wide)));
    String narrow = "x".repeat(60), mixed = narrow + '\u0416';
    add("compareTo-mixed-60", i -> narrow.compareTo(mixed));
    add("notifyAll", i -> {
      synchronized (words) {
        words.notifyAll();
      }
      return 0;
    });
    for (int length : new int[] {10, 40, 1000}) {
      add("sort-" + length, i -> {
        int[] copy = Arrays.copyOfRange(INTS, i & 15, (i & 15) + length);
        Arrays.sort(copy);
        return copy[0];
      });
    }
    BigInteger big = new BigInteger(2048, RANDOM), other = new BigInteger(2048, RANDOM);
    add("BigInteger-shift", i -> keep(big.shiftLeft(7).shiftRight(9)));
    add("BigInteger-multiply", i -> keep(big.multiply(other)));
    Inflater inflater = new Inflater();
    add("JNI-call", i -> inflater.getAdler());
    ByteBuffer direct = ByteBuffer.allocateDirect(1024);
    add("copyMemory-24", i -> direct.get(i & 63, OUTPUT, 0, 24).limit());
    add("copyMemory-200", i -> direct.get(i & 63, OUTPUT, 0, 200).limit());
  }

  static void addCipher(String name, String transformation, int mode, int size) throws Exception {
    Cipher cipher = Cipher.getInstance(transformation);
    SecretKeySpec key = new SecretKeySpec(BYTES, 0, 32, transformation.split("[/-]")[0]);
    boolean isSealed = name.equals("gcm") || name.equals("chacha");
    if (name.equals("ecb")) cipher.init(mode, key);
    else if (!isSealed) cipher.init(mode, key, new IvParameterSpec(BYTES, 0, 16));
    ByteBuffer nonce = ByteBuffer.allocate(12);
    add(name + "-" + size, i -> {
      if (isSealed) {
        byte[] next = nonce.putLong(0, nonce.getLong(0) + 1).array();
        cipher.init(mode, key, name.equals("gcm") ? new GCMParameterSpec(128, next) : new IvParameterSpec(next));
      }
      return cipher.doFinal(BYTES, 0, size, OUTPUT);
    });
  }

  static void addBytes(int size) throws Exception {
    addCipher("ecb", "AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, size);
    addCipher("cbc-encrypt", "AES/CBC/NoPadding", Cipher.ENCRYPT_MODE, size);
    addCipher("cbc-decrypt", "AES/CBC/NoPadding", Cipher.DECRYPT_MODE, size);
    addCipher("ctr", "AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, size);
    addCipher("gcm", "AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, size);
    addCipher("chacha", "ChaCha20-Poly1305", Cipher.ENCRYPT_MODE, size);
    for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
      MessageDigest digest = MessageDigest.getInstance(name);
      add(name + "-" + size, i -> {
        digest.update(BYTES, 0, size);
        return digest.digest(OUTPUT, 0, 64);
      });
    }
    for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
      add(checksum.getClass().getSimpleName() + "-" + size, i -> {
        checksum.update(BYTES, 0, size);
        return 0;
      });
    }
    byte[] plain = Arrays.copyOf(BYTES, size), text = Base64.getEncoder().encode(plain);
    add("base64-encode-" + size, i -> Base64.getEncoder().encode(plain, OUTPUT));
    add("base64-decode-" + size, i -> Base64.getDecoder().decode(text, OUTPUT));
  }

  static void addLattices() throws Exception {
    KeyPair kem = KeyPairGenerator.getInstance("ML-KEM").generateKeyPair();
    KEM.Encapsulator encapsulator = KEM.getInstance("ML-KEM").newEncapsulator(kem.getPublic());
    add("ML-KEM", i -> keep(encapsulator.encapsulate()));
    KeyPair dsa = KeyPairGenerator.getInstance("ML-DSA").generateKeyPair();
    Signature signature = Signature.getInstance("ML-DSA");
    signature.initSign(dsa.getPrivate());
    byte[] signed = signature.sign();
    signature.initVerify(dsa.getPublic());
    add("ML-DSA", i -> signature.verify(signed) ? 1 : 0);
  }

  // The best batch, once batches last 50 microseconds.
  static double time(Batch batch) throws Exception {
    double best = Double.MAX_VALUE;
    int calls = 1;
    for (long end = System.nanoTime() + NANOS_EACH, start; (start = System.nanoTime()) < end;) {
      sink += batch.run(calls);
      long taken = System.nanoTime() - start;
      if (taken < 50_000) calls *= 2;
      else best = Math.min(best, (double) taken / calls);
    }
    return best;
  }

  public static void main(String[] args) throws Exception {
    RANDOM.nextBytes(BYTES);
    addSmallMethods();
    addLanguage();
    addBytes(64);
    addBytes(BYTES.length);
    addLattices();
    for (var entry : CASES.entrySet()) {
      if (args.length == 0 || Arrays.stream(args).anyMatch(entry.getKey()::startsWith))
        System.out.printf("%-22s %10.1f%n", entry.getKey(), time(entry.getValue()));
    }
  }
}
