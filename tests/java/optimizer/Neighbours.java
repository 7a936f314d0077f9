// Checks of neighbouring elements are merged, and yet a bad index fails at its own access.
public class Neighbours {
  // graph: word
  // holds 2: guard sharper-check
  // lacks: range-check
  static int word(byte[] bytes, int at) { return bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3]; }

  static int fill(int[] array, int at) {
    array[at + 1] = 1;
    array[at] = 2;
    array[at + 2] = 3;
    array[at - 1] = 4;
    return at;
  }

  static int bucket(int[] table, int hash) { return table[hash & table.length - 1]; }

  public static void main(String[] args) {
    Hot hot = new Hot(Neighbours.class);
    byte[] bytes = {0, 1, 2, 3, 4};
    hot.gives(0x01020304, "word", bytes, 1);
    for (int bad : new int[] {2, -1, Integer.MAX_VALUE - 1}) hot.givesOnce(ArrayIndexOutOfBoundsException.class, "word", bytes, bad);
    hot.gives(1, "fill", new int[4], 1);
    int[] partly = new int[4];
    hot.givesOnce(ArrayIndexOutOfBoundsException.class, "fill", partly, 2);
    Check.equal("[0, 0, 2, 1]", java.util.Arrays.toString(partly));
    hot.gives(7, "bucket", new int[] {5, 6, 7}, -1);
    hot.givesOnce(ArrayIndexOutOfBoundsException.class, "bucket", new int[0], 0);
  }
}
