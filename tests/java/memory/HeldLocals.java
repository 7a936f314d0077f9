// Code that is not optimized keeps a local's object alive after its last use.
// skip: comp eager deopt compstress (the optimizer may drop it)
import java.lang.ref.WeakReference;

public class HeldLocals {
  static WeakReference<Object> weak;

  static Object watched() {
    Object object = new int[10];
    weak = new WeakReference<>(object);
    return object;
  }

  static boolean isAlive() {
    System.gc();
    return !weak.refersTo(null);
  }

  static void parameter(long wide, Object unused) { Check.that(isAlive()); }

  static void acrossLoop() {
    Object held = watched();
    int sum = 0;
    for (int i = 0; i < 2000; i++) sum += i;  // long enough for the frame to change tiers
    Check.that(isAlive());
    held = null;
    Check.that(!isAlive());
  }

  static void inHandler() {
    Object held = watched();
    try {
      throw new IllegalStateException();
    } catch (IllegalStateException expected) {
      Check.that(isAlive());
    }
  }

  // The long takes the slots of both.
  static void overwritten() {
    {
      int first = 0;
      Object second = watched();
    }
    long both = 0x1234568_01234568L;
    Check.that(!isAlive());
  }

  public static void main(String[] args) {
    parameter(0, watched());
    acrossLoop();
    inHandler();
    overwritten();
  }
}
