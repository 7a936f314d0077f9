// Modular powers of every size of vector, long division, shifts, and the curve P-256, against other
// ways to the same results.
// skip: stress compstress (the library allocates for every step)
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECFieldFp;
import java.util.Random;

public class Signatures {
  static final Random RANDOM = new Random(7);

  // Long runs of ones make long carries.
  static BigInteger number(int bits) {
    BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    return RANDOM.nextInt(3) == 0 ? ones.clearBit(RANDOM.nextInt(bits))
                                  : new BigInteger(bits, RANDOM).setBit(bits - 1);
  }

  static void powers(int bits) {
    BigInteger modulus = number(bits).setBit(0);
    BigInteger base = RANDOM.nextInt(4) == 0 ? modulus.subtract(BigInteger.TWO) : number(bits);
    BigInteger cube = base.multiply(base).multiply(base).mod(modulus);
    Check.equal(cube.multiply(cube).multiply(base).mod(modulus),
        base.modPow(BigInteger.valueOf(7), modulus));
  }

  static void divisionAndShifts(int bits) {
    BigInteger a = number(bits);
    BigInteger b = number(2 + RANDOM.nextInt(bits));
    BigInteger[] parts = a.divideAndRemainder(b);
    Check.that(parts[1].signum() >= 0 && parts[1].compareTo(b) < 0);
    Check.equal(a, parts[0].multiply(b).add(parts[1]));
    int distance = RANDOM.nextInt(100);
    BigInteger factor = BigInteger.ZERO.setBit(distance);
    Check.equal(a.multiply(factor), a.shiftLeft(distance));
    Check.equal(a.divide(factor), a.shiftRight(distance));
  }

  static void curve(KeyPair keys) throws Exception {
    ECPublicKey key = (ECPublicKey) keys.getPublic();
    var curve = key.getParams().getCurve();
    BigInteger p = ((ECFieldFp) curve.getField()).getP();
    BigInteger x = key.getW().getAffineX();
    Check.equal(x.pow(3).add(curve.getA().multiply(x)).add(curve.getB()).mod(p),
        key.getW().getAffineY().pow(2).mod(p));
    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(keys.getPrivate());
    signature.update(x.toByteArray());
    byte[] signed = signature.sign();
    signature.initVerify(key);
    signature.update(x.toByteArray());
    Check.that(signature.verify(signed));
  }

  public static void main(String[] args) throws Exception {
    for (int bits = 20; bits < 4400; bits += 1 + RANDOM.nextInt(16)) {
      powers(bits);
      powers((bits + 63) / 64 * 64);
      divisionAndShifts(bits);
      divisionAndShifts(2 + bits / 8);
    }
    SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
    seeded.setSeed(8);
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256, seeded);
    for (int i = 0; i < 3; i++) curve(generator.generateKeyPair());
  }
}
