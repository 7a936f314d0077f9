// java.lang.reflect.Array widens but never narrows, and checks what it is given.
import java.lang.reflect.Array;

public class ReflectedArrays {
  public static void main(String[] args) {
    long[][] grid = (long[][]) Array.newInstance(long.class, 2, 3);
    Array.setChar(grid[1], 2, '\uffff');
    Array.set(grid[1], 0, (byte) -2);
    Check.equal(65535.0, Array.getDouble(grid[1], 2));
    Check.equal((Object) (-2L), Array.get(grid[1], 0));
    Check.same(grid[0], Array.get(grid, 0));
    Check.equal(3, Array.getLength(grid[0]));
    Check.equal(-1, Array.getInt(new byte[] {0, -1}, 1));

    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    Check.fails(illegal, "argument type mismatch", () -> Array.getInt(grid[0], 0));
    Check.fails(illegal, "argument type mismatch", () -> Array.setFloat(grid[0], 0, 1));
    Check.fails(illegal, "array element type mismatch", () -> Array.set(grid, 0, "text"));
    Check.fails(illegal, "Argument is not an array", () -> Array.getLength("text"));
    Check.fails(illegal, "Argument is not an array of primitive type", () -> Array.getInt(grid, 0));
    Check.fails(illegal, () -> Array.set(grid[0], 0, null));
    Check.fails(illegal, () -> Array.newInstance(void.class, 1));
    Check.fails(illegal, () -> Array.newInstance(int.class, new int[0]));
    Check.fails(illegal, () -> Array.newInstance(int[].class, new int[255]));
    Check.fails(ArrayIndexOutOfBoundsException.class, () -> Array.get(grid, 2));
    Check.fails(NegativeArraySizeException.class, "-1", () -> Array.newInstance(int.class, 0, -1));
    Check.fails(NullPointerException.class, () -> Array.get(null, 0));
  }
}
