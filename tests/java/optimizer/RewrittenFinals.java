// Optimized code sees what reflection and Unsafe write to the final fields of strings, boxes, records
// and hidden classes.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED
// skip: hotspot (it keeps the folded fields of constants)
import java.lang.reflect.Field;
import java.util.function.IntSupplier;
import jdk.internal.misc.Unsafe;

public class RewrittenFinals {
  record Point(int x) {}
  record Named(int number) {}
  static class OneInt { int first; }

  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  // It is not asked of the classes that it is used for.
  static final long FIRST_INT = UNSAFE.objectFieldOffset(OneInt.class, "first");

  @SuppressWarnings("removal")
  static final Short BOX = new Short((short) 1);
  static final Named NAMED = new Named(1);
  static final String TEXT = new String(new char[] {'a'});

  static int ofRecord(Point point) {
    int before = point.x();
    UNSAFE.putInt(point, FIRST_INT, before + 1);
    return point.x() - before;
  }

  static int ofNewRecord() { return ofRecord(new Point(5)); }

  static int ofLambda(int captured) {
    IntSupplier supplier = () -> captured;
    UNSAFE.putInt(supplier, FIRST_INT, captured + 1);
    return supplier.getAsInt();
  }

  static int ofRecordInLoop(Point point) {
    int sum = 0;
    for (int i = 1; i <= 20; i++) {
      UNSAFE.putInt(point, FIRST_INT, i);
      sum += point.x();
    }
    return sum;
  }

  // graph: ofConstantBox
  // deoptimizes: final-rewritten
  static int ofConstantBox() { return BOX; }
  static int ofConstantRecord() { return NAMED.number(); }
  static int ofConstantString() { return TEXT.length(); }

  static void set(Object object, String name, Object value) throws ReflectiveOperationException {
    Field field = object.getClass().getDeclaredField(name);
    field.setAccessible(true);
    field.set(object, value);
  }

  public static void main(String[] args) throws Exception {
    Hot hot = new Hot(RewrittenFinals.class);
    hot.gives(1, "ofRecord", new Point(0));
    hot.gives(1, "ofNewRecord");
    hot.gives(8, "ofLambda", 7);
    hot.gives(210, "ofRecordInLoop", new Point(0));

    for (String name : new String[] {"ofConstantBox", "ofConstantRecord", "ofConstantString"}) hot.gives(1, name);
    set(BOX, "value", (short) 2);
    UNSAFE.putInt(NAMED, UNSAFE.objectFieldOffset(Named.class, "number"), 2);
    set(TEXT, "value", new byte[] {'a', 'b'});
    for (String name : new String[] {"ofConstantBox", "ofConstantRecord", "ofConstantString"}) hot.gives(2, name);
  }
}
