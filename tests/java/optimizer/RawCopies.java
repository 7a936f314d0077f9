// A short copy of a constant size needs no call, and its two ends may overlap.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

public class RawCopies {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final long BASE = Unsafe.ARRAY_BYTE_BASE_OFFSET;

  static byte[] counting() {
    byte[] bytes = new byte[40];
    for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) i;
    return bytes;
  }

  // graph: move
  // lacks: call
  static int move(byte[] bytes, int from, int to) {
    UNSAFE.copyMemory(bytes, BASE + from, bytes, BASE + to, 21);
    return from;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(RawCopies.class);
    hot.gives(1, "move", counting(), 1, 2);
    for (int to = 0; to < 19; to++) {
      byte[] moved = counting(), expected = counting();
      hot.givesOnce(9, "move", moved, 9, to);
      System.arraycopy(expected, 9, expected, to, 21);
      Check.equal(Arrays.toString(expected), Arrays.toString(moved));
    }
  }
}
