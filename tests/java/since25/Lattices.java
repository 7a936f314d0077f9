// ML-KEM expands its keys with two sponges at a time. The mode `int` runs the library's own code for
// those, and must print the same hash.
// skip: compstress (the library allocates for every step)
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;

public class Lattices {
  public static void main(String[] args) throws Exception {
    SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
    seeded.setSeed(12);
    KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-KEM");
    generator.initialize(NamedParameterSpec.ML_KEM_768, seeded);
    int hash = 0;
    for (int i = 0; i < 20; i++)
      hash = 31 * hash + Arrays.hashCode(generator.generateKeyPair().getPublic().getEncoded());
    System.out.println(hash); // expect: 84375455
  }
}
