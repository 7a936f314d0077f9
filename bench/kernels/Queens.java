/** Recursive static calls and bit operations. */
public class Queens {
  static int solutions(int board, int columns, int left, int right) {
    if (columns == board) return 1;
    int count = 0;
    for (int free = board & ~(columns | left | right); free != 0; free &= free - 1) {
      int queen = free & -free;
      count += solutions(board, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return count;
  }

  public static void main(String[] args) {
    Kernel.time(() -> solutions((1 << 11) - 1, 0, 0, 0));
  }
}
