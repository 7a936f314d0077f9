// Integer's and Long's compress and expand, against a loop over the bits.
import java.util.Random;

public class BitMoves {
  static long compress(long bits, long mask) {
    long result = 0;
    for (int i = 63; i >= 0; i--) {
      if ((mask >>> i & 1) != 0) result = result << 1 | bits >>> i & 1;
    }
    return result;
  }

  public static void main(String[] args) {
    Random random = new Random(11);
    for (int round = 0; round < 20_000; round++) {
      long bits = random.nextLong();
      long mask = round % 7 == 0 ? -(round & 1) : random.nextLong() >> random.nextInt(64);
      Check.that(Long.compress(bits, mask) == compress(bits, mask));
      Check.that(Long.expand(compress(bits, mask), mask) == (bits & mask));
      int packed = (int) compress(bits, mask & 0xffff_ffffL);
      Check.that(Integer.compress((int) bits, (int) mask) == packed);
      Check.that(Integer.expand(packed, (int) mask) == (int) (bits & mask));
    }
  }
}
