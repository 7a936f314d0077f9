// Unsafe sees the same fields and elements as bytecode does, on the heap and off it.
// expect-log: compiled UnsafeAccess::fields
// until: 21 (later, array offsets are longs)
import jdk.internal.misc.Unsafe;

public class UnsafeAccess {
  static final Unsafe U = Unsafe.getUnsafe();
  static long shared;

  byte b = 1, neighbour = 2;
  short s;
  int i;
  long j;
  double d;
  Object l;

  static long offset(String name) { return U.objectFieldOffset(UnsafeAccess.class, name); }
  static final long B = offset("b"), S = offset("s"), I = offset("i"), J = offset("j"), D = offset("d"), L = offset("l");

  static void fields(UnsafeAccess o) {
    Check.that(U.compareAndSetByte(o, B, (byte) 1, (byte) -1) && o.b == -1 && o.neighbour == 2);
    U.putShortVolatile(o, S, (short) -2);
    Check.that(o.s == -2 && U.getShort(o, S) == -2 && U.getChar(o, S) == 0xfffe && U.getByte(o, B) == -1);
    Check.equal(0, U.getAndAddInt(o, I, -5));
    Check.equal(-5, U.compareAndExchangeInt(o, I, 1, 2));
    Check.equal(-5, U.getAndSetInt(o, I, 9));
    Check.that(U.compareAndSetLong(o, J, 0, 1L << 32) && !U.compareAndSetLong(o, J, 0, 1));
    U.putDouble(o, D, 2.5);
    Check.that(o.i == 9 && o.j == 1L << 32 && o.d == 2.5);
    Check.that(U.compareAndSetReference(o, L, null, o) && U.getAndSetReference(o, L, "x") == o && o.l == "x");
  }

  static void memory() {
    byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    long base = Unsafe.ARRAY_BYTE_BASE_OFFSET, address = U.allocateMemory(16);
    Check.equal(0x0908070605040302L, U.getLongUnaligned(bytes, base + 1));
    U.setMemory(address, 16, (byte) -1);
    U.copyMemory(bytes, base, null, address + 1, 2);
    Check.equal(0xff0201ff, U.getInt(address));
    U.copySwapMemory(null, address, bytes, base, 4, 2);
    Check.equal(new byte[] {1, -1, -1, 2, 5, 6, 7, 8, 9}, bytes);
    U.freeMemory(address);
  }

  // Only the store's barrier tells the collector that an old array holds young objects.
  static void youngInOld() {
    Object[] old = new Object[3000];
    System.gc();
    int count = Check.scaled(old.length);
    for (int i = 0; i < count; i++) {
      long at = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) i * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
      int[] young = {i};
      if (i % 3 == 0) U.putReference(old, at, young);
      else if (i % 3 == 1) U.compareAndSetReference(old, at, null, young);
      else U.getAndSetReference(old, at, young);
      shared += new byte[20_000].length;
    }
    for (int i = 0; i < count; i++) Check.equal(new int[] {i}, old[i]);
  }

  public static void main(String[] args) throws Exception {
    Check.hot(() -> {
      fields(new UnsafeAccess());
      memory();
    });
    youngInOld();
    java.lang.reflect.Field field = UnsafeAccess.class.getDeclaredField("shared");
    U.putLong(U.staticFieldBase(field), U.staticFieldOffset(field), -3);
    Check.equal(-3, shared);
    Check.equal(0, ((UnsafeAccess) U.allocateInstance(UnsafeAccess.class)).b);
    Check.fails(InstantiationException.class, () -> U.allocateInstance(Number.class));
  }
}
