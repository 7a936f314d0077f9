// Hoisting and the removal of range checks, and the tests that must hold them back.
public class Loops {
  static class Scale { int factor = 3; }

  // graph: upwards
  // holds: in-loop.* load element
  // lacks: in-loop.* (guard (range|null)-check|array-length)
  static int upwards(int[] array, int end) {
    int sum = 0;
    for (int i = 0; i < end; i++) sum += array[i];
    return sum;
  }

  // graph: downwards
  // lacks: in-loop.* guard range-check
  static int downwards(int[] array, int offset) {
    int sum = 0;
    for (int i = array.length - 3; i >= 0; i -= 2) sum += array[i + offset];
    return sum;
  }

  // graph: invariants
  // holds: load field factor
  // lacks: in-loop.* (load field|multiply|null-check)
  static int invariants(Scale scale, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum ^= i + scale.factor * count;
    return sum;
  }

  // graph: written
  // holds: in-loop.* load field factor
  static int written(Scale read, Scale write, int count) {
    int sum = 0;
    write.factor = 0;
    for (int i = 0; i < count; i++) write.factor = (sum += read.factor) + 1;
    return sum;
  }

  // graph: unrolled
  // holds: return +6$
  static int unrolled() {
    int sum = 0;
    for (int i = 0; i < 4; i++) sum += i;
    return sum;
  }

  // The tests of the characters are all that shows the divisor not to be zero, or the array not to be empty.
  // graph: protectedDivision
  // holds: in-loop.* divide
  static int protectedDivision(char[] text, int divisor) {
    int sum = 0;
    for (char c : text) {
      if (c < divisor) sum += 1000 / divisor;
    }
    return sum;
  }

  // graph: protectedLoad
  // holds: in-loop.* load element \+[0-9]+ v[0-9]+$
  static int protectedLoad(char[] text, String[] words) {
    int sum = 0, length = words.length;
    for (char c : text) {
      if (c < length && words[0] != null) sum++;
    }
    return sum;
  }

  static int protectedCast(Object object, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      if (i % 8 != 0 && object instanceof Scale scale) sum += scale.factor;
    }
    return sum;
  }

  static int overflowing(int[] array, int start, int end) {
    int sum = 0;
    for (int i = start; i <= end; i++) sum += array[i - start];
    return sum;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Loops.class);
    int[] numbers = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    char[] text = {0, 1, 2, 0, 1, 'a'};
    Scale scale = new Scale();
    hot.gives(55, "upwards", numbers, 10);
    hot.gives(24, "downwards", numbers, 1);
    hot.gives(0, "invariants", scale, 8);
    hot.gives(15, "written", scale, scale, 5);
    hot.gives(6, "unrolled");
    hot.gives(1000, "protectedDivision", text, 5);
    hot.givesOnce(0, "protectedDivision", text, 0);
    hot.gives(5, "protectedLoad", text, new String[] {"a", "b", "c"});
    hot.givesOnce(0, "protectedLoad", text, new String[0]);
    hot.gives(21, "protectedCast", new Scale(), 9);
    hot.gives(0, "protectedCast", null, 9);
    hot.gives(0, "protectedCast", "", 9);
    hot.gives(21, "overflowing", numbers, 4, 9);
    hot.gives(ArrayIndexOutOfBoundsException.class, "overflowing", numbers, Integer.MAX_VALUE - 3, Integer.MAX_VALUE);
  }
}
