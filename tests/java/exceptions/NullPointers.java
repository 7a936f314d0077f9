// Every instruction that meets null says what it could not do, and where the null came from.
// expect-log: compiled NullPointers::use
import java.util.List;
import jdk.internal.org.objectweb.asm.Opcodes;

public class NullPointers implements Opcodes {
  static NullPointers shared;
  NullPointers next;
  volatile long wide;
  int[][] grid = new int[2][];

  static String nothing(int a, Object[] b) { return null; }
  private void ignoresThis() {}
  final long wide() { return wide; }

  Object use(int kind, NullPointers none, Object[] objects, List<?> list) {
    double[] doubles = null;
    switch (kind) {
      case 0: return none.next;
      case 1: return next.wide = 1;
      case 2: return shared.wide();
      case 3: none.ignoresThis(); break;
      case 4: return list.get(0);
      case 5: return objects.length;
      case 6: return objects[100_000_000];
      case 7: return objects[-1] = this;
      case 8: return doubles[0] = 1;
      case 9: return grid[kind - 8][0];
      case 10: return grid[1][0]++;
      case 11: return nothing(1, null).indexOf("", 1);
      case 12: synchronized (none) { break; }
      case 13: throw (Error) (Object) list;
      case 14: return (kind > 0 ? none : next).grid;
      case 15: throw new NullPointerException();
    }
    return null;
  }

  static final String[] MESSAGES = {
    "Cannot read field \"next\" because \"none\" is null",
    "Cannot assign field \"wide\" because \"this.next\" is null",
    "Cannot invoke \"NullPointers.wide()\" because \"NullPointers.shared\" is null",
    "Cannot invoke \"NullPointers.ignoresThis()\" because \"none\" is null",
    "Cannot invoke \"java.util.List.get(int)\" because \"list\" is null",
    "Cannot read the array length because \"objects\" is null",
    "Cannot load from object array because \"objects\" is null",
    "Cannot store to object array because \"objects\" is null",
    "Cannot store to double array because \"doubles\" is null",
    "Cannot load from int array because \"this.grid[...]\" is null",
    "Cannot load from int array because \"this.grid[1]\" is null",
    "Cannot invoke \"String.indexOf(String, int)\" because the return value of \"NullPointers.nothing(int, Object[])\" is null",
    "Cannot enter synchronized block because \"none\" is null",
    "Cannot throw exception because \"list\" is null",
    "Cannot read field \"grid\"",
    null,
  };

  // The field lies too far into its object for a fault to give the null away.
  static Runnable readsFarField() throws Exception {
    ClassBuilder builder = new ClassBuilder("Huge", "java/lang/Object", "java/lang/Runnable");
    int fields = Check.scaled(9000);
    for (int i = 0; i < fields; i++) builder.field(0, "f" + i, "J");
    return builder.field(0, "last", "J").method(ACC_PUBLIC, "run", "()V", code -> {
      code.visitInsn(ACONST_NULL);
      code.visitVarInsn(ASTORE, 1);
      code.visitVarInsn(ALOAD, 1);
      code.visitFieldInsn(GETFIELD, "Huge", "last", "J");
      code.visitInsn(RETURN);
    }).instantiate();
  }

  public static void main(String[] args) throws Exception {
    NullPointers self = new NullPointers();
    Runnable far = readsFarField();
    Check.hot(() -> {
      for (int i = 0; i < MESSAGES.length; i++) {
        int kind = i;
        Check.fails(NullPointerException.class, MESSAGES[i], () -> self.use(kind, null, null, null));
      }
      Check.fails(NullPointerException.class, "Cannot read field \"last\" because \"<local1>\" is null", far::run);
    });
  }
}
