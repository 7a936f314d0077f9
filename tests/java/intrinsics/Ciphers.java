// AES's modes, ChaCha20, Poly1305 and the digests, against published vectors and against the class
// library's own code: the mode `int` runs that, and must print the same hashes.
// skip: stress compstress (the library allocates for every message)
import static javax.crypto.Cipher.DECRYPT_MODE;
import static javax.crypto.Cipher.ENCRYPT_MODE;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Ciphers {
  // Past the size at which each routine changes to another library.
  static final int EVERY_LENGTH_BELOW = 450;
  static final int ROUNDS = EVERY_LENGTH_BELOW + 12;

  static final Random random = new Random(5);
  static long hash;

  static byte[] hex(String text) { return HexFormat.of().parseHex(text); }

  // Runs of ones make long carries.
  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    if (random.nextInt(4) == 0) Arrays.fill(bytes, random.nextInt(length / 2 + 1), length, (byte) -1);
    return bytes;
  }

  static int lengthOf(int round) {
    return round < EVERY_LENGTH_BELOW ? round : random.nextInt(9000);
  }

  static void note(byte[] bytes) {
    for (byte b : bytes) hash = hash * 1_000_003 + b;
  }

  static void print(String name) {
    System.out.println(name + " " + Long.toHexString(hash));
    hash = 0;
  }

  record Setup(String name, Key key, AlgorithmParameterSpec parameters, byte[] header) {
    Setup(String name, byte[] key, AlgorithmParameterSpec parameters, byte[] header) {
      this(name, new SecretKeySpec(key, name.split("[/-]")[0]), parameters, header);
    }

    Cipher cipher(int mode) throws GeneralSecurityException {
      Cipher cipher = Cipher.getInstance(name);
      cipher.init(mode, key, parameters);
      if (header != null) cipher.updateAAD(header);
      return cipher;
    }
  }

  static Setup randomSetup(String name) {
    byte[] key = bytes(name.startsWith("AES") ? 16 + 8 * random.nextInt(3) : 32);
    return switch (name) {
      case "AES/ECB/PKCS5Padding" -> new Setup(name, key, null, null);
      case "AES/GCM/NoPadding" -> new Setup(name, key,
          new GCMParameterSpec(128, bytes(random.nextBoolean() ? 12 : 1 + random.nextInt(40))),
          bytes(random.nextInt(40)));
      case "ChaCha20" -> new Setup(name, key,
          new ChaCha20ParameterSpec(bytes(12), random.nextInt(3) * random.nextInt(1 << 29)), null);
      case "ChaCha20-Poly1305" ->
          new Setup(name, key, new IvParameterSpec(bytes(12)), bytes(random.nextInt(40)));
      case "DESede/CBC/PKCS5Padding" -> new Setup(name, bytes(24), new IvParameterSpec(bytes(8)), null);
      default -> {
        byte[] start = bytes(16);
        start[15] -= (byte) random.nextInt(20); // a counter of ones then wraps within the message
        yield new Setup(name, key, new IvParameterSpec(start), null);
      }
    };
  }

  static byte[] inPieces(Cipher cipher, byte[] input) throws GeneralSecurityException {
    int first = random.nextInt(64);
    byte[] output = new byte[first + input.length + 32];
    int end = first;
    for (int start = 0, size; start < input.length; start += size) {
      size = random.nextInt(input.length - start + 1);
      end += cipher.update(input, start, size, output, end);
    }
    end += cipher.doFinal(output, end);
    Check.equal(new byte[output.length - end], Arrays.copyOfRange(output, end, output.length));
    return Arrays.copyOfRange(output, first, end);
  }

  // The library's ChaCha20 cannot write ahead of where it reads.
  static byte[] overlapping(Cipher cipher, byte[] input) throws GeneralSecurityException {
    int from = random.nextInt(64);
    int to = random.nextBoolean() ? from
                                  : random.nextInt(cipher.getAlgorithm().startsWith("ChaCha") ? from + 1 : 64);
    byte[] shared = new byte[input.length + 96];
    System.arraycopy(input, 0, shared, from, input.length);
    return Arrays.copyOfRange(shared, to, to + cipher.doFinal(shared, from, input.length, shared, to));
  }

  static byte[] direct(Cipher cipher, byte[] input) throws GeneralSecurityException {
    ByteBuffer output = ByteBuffer.allocateDirect(input.length + 32);
    byte[] result =
        new byte[cipher.doFinal(ByteBuffer.allocateDirect(input.length).put(input).flip(), output)];
    output.get(0, result);
    return result;
  }

  static void exercise(String name, int rounds) throws GeneralSecurityException {
    for (int round = 0; round < rounds; round++) {
      Setup setup = randomSetup(name);
      byte[] plain = bytes(lengthOf(round));
      byte[] secret = overlapping(setup.cipher(ENCRYPT_MODE), plain);
      note(secret);
      Check.equal(plain, round % 2 == 0 ? overlapping(setup.cipher(DECRYPT_MODE), secret)
                                        : inPieces(setup.cipher(DECRYPT_MODE), secret));
      Check.equal(secret, round % 8 == 0 ? direct(setup.cipher(ENCRYPT_MODE), plain)
                                         : inPieces(setup.cipher(ENCRYPT_MODE), plain));
      if (setup.header != null && round % 16 == 0) {
        secret[random.nextInt(secret.length)] ^= 1;
        Check.fails(AEADBadTagException.class, () -> setup.cipher(DECRYPT_MODE).doFinal(secret));
      }
    }
    print(name);
  }

  static void digest(String name) throws GeneralSecurityException {
    MessageDigest digest = MessageDigest.getInstance(name);
    for (int round = 0; round < ROUNDS; round += name.equals("MD2") ? 7 : 1) {
      int length = lengthOf(round);
      int start = random.nextInt(16);
      byte[] input = bytes(start + length);
      digest.update(input, 0, round % 2 * start);
      digest.update(input, start, length);
      note(digest.digest());
    }
  }

  static void vector(Setup setup, byte[] plain, String ending) throws GeneralSecurityException {
    byte[] secret = setup.cipher(ENCRYPT_MODE).doFinal(plain);
    Check.that(HexFormat.of().formatHex(secret).endsWith(ending));
    Check.equal(plain, setup.cipher(DECRYPT_MODE).doFinal(secret));
  }

  static void vector(String name, String start) throws GeneralSecurityException {
    byte[] digest = MessageDigest.getInstance(name).digest("abc".getBytes());
    Check.that(HexFormat.of().formatHex(digest).startsWith(start));
  }

  static byte[] counting(int first, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) bytes[i] = (byte) (first + i);
    return bytes;
  }

  static void publishedVectors() throws GeneralSecurityException {
    // FIPS 197, appendix C.
    String[] results = {"69c4e0d86a7b0430d8cdb78070b4c55a", "dda97ca4864cdfe06eaf70a0ec0d7191",
        "8ea2b7ca516745bfeafc49904b496089"};
    for (int i = 0; i < 3; i++) {
      vector(new Setup("AES/ECB/NoPadding", counting(0, 16 + 8 * i), null, null),
          hex("00112233445566778899aabbccddeeff"), results[i]);
    }
    // NIST SP 800-38A, F.2.1 and F.5.1.
    byte[] key = hex("2b7e151628aed2a6abf7158809cf4f3c");
    byte[] plain = hex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51");
    vector(new Setup("AES/CBC/NoPadding", key, new IvParameterSpec(counting(0, 16)), null), plain,
        "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2");
    vector(new Setup("AES/CTR/NoPadding", key, new IvParameterSpec(counting(0xf0, 16)), null), plain,
        "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff");
    // McGrew and Viega's specification of GCM, test case 2.
    vector(new Setup("AES/GCM/NoPadding", new byte[16], new GCMParameterSpec(128, new byte[12]), null),
        new byte[16], "0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf");
    // RFC 8439, 2.8.2.
    vector(new Setup("ChaCha20-Poly1305", counting(0x80, 32),
               new IvParameterSpec(hex("070000004041424344454647")), hex("50515253c0c1c2c3c4c5c6c7")),
        ("Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
            + "sunscreen would be it.").getBytes(),
        "1ae10b594f09e26a7e902ecbd0600691");
    // RFC 1321, and NIST's examples for FIPS 180 and 202.
    vector("MD5", "900150983cd24fb0");
    vector("SHA-1", "a9993e364706816a");
    vector("SHA-256", "ba7816bf8f01cfea");
    vector("SHA-512", "ddaf35a193617aba");
    vector("SHA3-256", "3a985da74fe225b2");
  }

  static void digests() throws GeneralSecurityException {
    random.setSeed(6);
    for (String name : "MD2 MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA3-256 SHA3-512".split(" "))
      digest(name);
    print("digests");
  }

  public static void main(String[] args) throws Exception {
    exercise("AES/ECB/PKCS5Padding", ROUNDS); // expect: AES/ECB/PKCS5Padding e5aa5febe48552ae
    exercise("AES/CBC/PKCS5Padding", ROUNDS); // expect: AES/CBC/PKCS5Padding 906b822463a0d029
    exercise("AES/CTR/NoPadding", ROUNDS); // expect: AES/CTR/NoPadding 5b12f23b22da3d1
    exercise("AES/GCM/NoPadding", ROUNDS); // expect: AES/GCM/NoPadding 971c83021729fd6d
    exercise("AES/CFB/NoPadding", 60); // expect: AES/CFB/NoPadding c32aafe79f3def79
    exercise("DESede/CBC/PKCS5Padding", 60); // expect: DESede/CBC/PKCS5Padding 8c8676dbb9c32a75
    exercise("ChaCha20", ROUNDS); // expect: ChaCha20 3cdc2a1bae632abf
    exercise("ChaCha20-Poly1305", ROUNDS); // expect: ChaCha20-Poly1305 439aefedf43aba8a
    digests(); // expect: digests d232f6e11e9863d3
    publishedVectors();
    // After this much, digests come from another library.
    MessageDigest.getInstance("MD5").digest(new byte[9 << 20]);
    digests(); // expect: digests d232f6e11e9863d3
    publishedVectors();
  }
}
