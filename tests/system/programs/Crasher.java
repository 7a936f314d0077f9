import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Crashes the process in the way that its first argument names. The second is a JNI library. */
public class Crasher {
  static final Unsafe UNSAFE = unsafe();

  static Unsafe unsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static native int descend(int depth);
  static native void jump(long address);

  static void poke(long address) { UNSAFE.putInt(address, 7); }

  public static void main(String[] args) {
    System.load(args[1]);
    if (args[0].equals("overflow")) descend(0);
    if (args[0].equals("jump")) jump(24);
    long valid = UNSAFE.allocateMemory(4);
    for (int i = 0; i <= 1000; i++) poke(i < 1000 ? valid : 40);
  }
}
