import java.lang.reflect.Field;
import sun.misc.Unsafe;

// A byte that is read as a boolean is true unless it is zero.
public class RawBooleans {
  static final Unsafe UNSAFE;
  static final long BASE = Unsafe.ARRAY_BYTE_BASE_OFFSET;

  static {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      UNSAFE = (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  // graph: copied
  // lacks: = .*call
  static int copied(byte value) {
    byte[] bytes = {value, 9};
    boolean plain = UNSAFE.getBoolean(bytes, BASE);
    UNSAFE.putBoolean(bytes, BASE + 1, plain & UNSAFE.getBooleanVolatile(bytes, BASE));
    return bytes[1] + (plain ^ true ? 10 : 0);
  }

  public static void main(String[] args) {
    Hot hot = new Hot(RawBooleans.class);
    for (byte value : new byte[] {2, 0, 1, -128}) hot.gives(value == 0 ? 10 : 1, "copied", value);
  }
}
