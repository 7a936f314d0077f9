// JNI, from Java's side. The native methods are in tests/native/natives.cpp.
import java.io.File;

public class NativeCode {
  long total;

  static native double mix(byte a, float b, char c, double d, short e, long f, boolean g, int[] h,
      int i, float j, double k, float l, double m, float n, double o, float p);
  static native byte checkDigits(Object absent, String text, int a, long b, int c, long d, int e, long f,
      int g, long h, int i, long j, int k, long l, int m, long n);
  static native String shout(String text);
  static native void reverseAndRotate(int[] array);
  static native boolean survivesCollection(Object object);
  static native void translateFailure(Runnable task);
  static native void runOnNativeThread(Runnable task);
  static native void missing();
  native long add_to(long amount);

  record Result(int size) {}
  static final Result SHARED = new Result(1);
  static native void fill(Result result, int size);

  static int sizeOfNew() {
    Result result = new Result(0);
    fill(result, 7);
    return result.size();
  }

  static int sizeOfShared() { return SHARED.size(); }

  static void collect() { System.gc(); }

  public static void main(String[] args) throws Exception {
    File classes = new File(System.getProperty("java.class.path")).getAbsoluteFile();
    System.load(classes.getParent() + "/libbreve_test_natives.so");
    Check.hot(() -> {
      Check.equal((1L << 40) + 65_535 + 7 + 127.75,
          mix((byte) -1, .25f, '\uffff', .5, (short) -2, 1L << 40, true, new int[4], 5, 1, 2, 4, 8, 16, 32, 64));
      Check.equal("\0\u00e9\ud83d\ude00!", shout("\0\u00e9\ud83d\ude00"));
      String text = "ok";
      Check.that(checkDigits(null, text, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13) == -2);
      Check.equal("ok", text);
      int[] array = {1, 2, 3, 4};
      reverseAndRotate(array);
      Check.equal(new int[] {3, 2, 1, 4}, array);
    });
    Check.hot(() -> Check.equal(1, sizeOfShared()));
    fill(SHARED, 2);
    // HotSpot may keep the folded field of a constant.
    if (System.getProperty("java.vm.name").equals("Breve")) Check.equal(2, sizeOfShared());
    Check.hot(() -> Check.equal(7, sizeOfNew()));
    Check.that(survivesCollection(new int[1]));
    Check.fails(IllegalStateException.class, "java.lang.Error: inner",
        () -> translateFailure(() -> { throw new Error("inner"); }));
    Check.fails(UnsatisfiedLinkError.class, "'void NativeCode.missing()'", NativeCode::missing);

    Thread[] attached = new Thread[1];
    runOnNativeThread(() -> attached[0] = Thread.currentThread());
    Check.equal("native", attached[0].getName());
    Check.equal(Thread.State.TERMINATED, attached[0].getState());

    NativeCode counter = new NativeCode();
    Check.inThreads(3, () -> { for (int i = 0; i < 1000; i++) counter.add_to(1L << 32); });
    Check.equal(3000L << 32, counter.total);
  }
}
