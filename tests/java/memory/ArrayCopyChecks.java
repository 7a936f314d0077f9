// System.arraycopy refuses bad arguments with HotSpot's messages, and keeps what it has copied.
public class ArrayCopyChecks {
  static void badType(String message, Object from, Object to) {
    Check.fails(ArrayStoreException.class, "arraycopy: " + message,
        () -> System.arraycopy(from, 0, to, 0, 1));
  }

  static void badRange(String message, Object array, int from, int to, int length) {
    Check.fails(ArrayIndexOutOfBoundsException.class, "arraycopy: " + message,
        () -> System.arraycopy(array, from, array, to, length));
  }

  public static void main(String[] args) {
    Check.fails(NullPointerException.class, () -> System.arraycopy("", 0, null, 0, 0));
    badType("source type java.lang.String is not an array", "", "");
    badType("destination type java.lang.String is not an array", new int[1], "");
    badType("type mismatch: can not copy byte[] into boolean[]", new byte[1], new boolean[1]);
    badType("type mismatch: can not copy int[] into object array[]", new int[1], new int[1][]);
    badType("type mismatch: can not copy object array[] into char[]", new String[1], new char[1]);
    badType("type mismatch: can not copy java.lang.String[] into [I[]",
        new String[] {""}, new int[1][]);
    badType("element type mismatch: can not cast one of the elements of java.lang.Number[] to the"
        + " type of the destination array, java.lang.Long", new Number[] {1}, new Long[1]);

    badRange("source index -1 out of bounds for short[4]", new short[4], -1, -1, -1);
    badRange("destination index -2 out of bounds for object array[4]", new Long[4], 0, -2, -1);
    badRange("length -1 is negative", new long[4], 9, 9, -1);
    badRange("last source index 2147483650 out of bounds for float[4]",
        new float[4], 3, 0, Integer.MAX_VALUE);
    badRange("last destination index 5 out of bounds for byte[4]", new byte[4], 0, 5, 0);

    Long[] longs = {0L, 0L, 0L, 0L};
    Check.fails(ArrayStoreException.class,
        () -> System.arraycopy(new Object[] {7L, null, "", 8L}, 0, longs, 0, 4));
    Check.equal(new Long[] {7L, null, 0L, 0L}, longs);
  }
}
