import java.util.Random;

/** Table look-ups and shifts over bytes, each of which needs the result before it. */
public class Checksum {
  static long digest(byte[] bytes, long[] table) {
    long state = -1;
    for (byte each : bytes) state = table[(int) (state ^ each) & 255] ^ state >>> 8;
    return state;
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    long[] table = random.longs(256).toArray();
    byte[] bytes = new byte[2_000_000];
    random.nextBytes(bytes);
    Kernel.time(() -> digest(bytes, table));
  }
}
