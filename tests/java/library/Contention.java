// With -XX:-RestrictContended, @Contended pads a program's own fields and classes.
// options: -XX:-RestrictContended -XX:ContendedPaddingWidth=64 --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Contended;

public class Contention {
  static class Counters {
    int plain;
    @Contended long alone, apart;
    @Contended("pair") int first;
    @Contended("pair") Object second = "kept";
  }

  static class More extends Counters { byte later; }

  @Contended
  static class Whole { int value; }

  static long offset(Class<?> type, String name) { return Unsafe.getUnsafe().objectFieldOffset(type, name); }

  static long distance(String first, String second) {
    return Math.abs(offset(Counters.class, first) - offset(Counters.class, second));
  }

  public static void main(String[] args) {
    Check.that(distance("plain", "alone") >= 64 && distance("alone", "apart") >= 64 && distance("apart", "first") >= 64);
    Check.that(distance("first", "second") <= 8);
    Check.that(offset(More.class, "later") - offset(Counters.class, "second") >= 64);
    Check.that(offset(Whole.class, "value") >= 64);
    More object = new More();
    System.gc();
    Check.equal("kept", object.second);
  }
}
