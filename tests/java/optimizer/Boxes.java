// Boxes that are only unboxed again are never made, and those that are made keep valueOf's identities.
public class Boxes {
  static Object kept;

  // graph: summed
  // lacks: = (box|new)
  static long summed(int count) {
    Long sum = 0L + count;
    for (int i = 0; i < count; i++) sum += i;
    return sum;
  }

  // graph: chosen
  // lacks: = (box|new)
  static int chosen(int[] values) {
    int sum = 0;
    for (int value : values) {
      Integer boxed = value < 0 ? Integer.valueOf(-value) : Integer.valueOf(value * 2);
      sum += boxed;
    }
    return sum;
  }

  static boolean isShared(int value) { return Integer.valueOf(value) == Integer.valueOf(value); }

  static boolean isSharedCharacter(char value) { return Character.valueOf(value) == Character.valueOf(value); }

  // The box exists only once the rare branch has deoptimized.
  static boolean isSharedWhenRebuilt(int value, boolean rare) {
    Integer boxed = value;
    Object[] holder = {boxed};
    if (rare) return holder[0] == Integer.valueOf(value) && holder[0] == boxed;
    return boxed == value;
  }

  static boolean isOneObjectWhenRebuilt(int value, int rounds, boolean rare) {
    Integer first = value;
    Integer last = first;
    for (int i = 0; i < rounds; i++) last = last + 1;
    return rare ? first == last : last - first == rounds;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(Boxes.class);
    hot.gives(100L + 4950, "summed", 100);
    hot.gives(2 + 300 + 800, "chosen", new int[] {1, -300, 400});
    hot.gives(true, "isShared", -128);
    hot.gives(true, "isShared", 127);
    hot.gives(false, "isShared", 128);
    hot.gives(false, "isShared", -129);
    hot.gives(true, "isSharedCharacter", (char) 127);
    hot.gives(false, "isSharedCharacter", (char) 0xff80);
    hot.gives(true, "isSharedWhenRebuilt", 5000, false);
    hot.givesOnce(true, "isSharedWhenRebuilt", 5, true);
    hot.gives(true, "isOneObjectWhenRebuilt", 5000, 3, false);
    hot.givesOnce(true, "isOneObjectWhenRebuilt", 5000, 0, true);
  }
}
