// Deoptimization finds the values that optimized code has kept compressed, or has not computed.
import java.util.ArrayList;
import java.util.List;

public class HeldValues {
  static final class Link {
    Link next;
    Object label = "link";
    int weight = 3;
  }

  static Link chain(int length) {
    Link first = null;
    for (int i = 0; i < length; i++) {
      Link link = new Link();
      link.next = first;
      first = link;
    }
    return first;
  }

  // The last load faults while two references are compressed.
  static int afterFault(Link first, int sum) {
    Link second = first.next;
    Object label = first.label;
    try {
      return sum + second.next.weight + (label == second.label ? 1 : 0);
    } catch (NullPointerException expected) {
      return second.weight + label.toString().length();
    }
  }

  // graph: afterGuard
  // deoptimizes: cold-branch
  static int afterGuard(Link first, int index) {
    Link second = first.next;
    int following = index + 1;
    if (second.weight == index - Integer.MAX_VALUE + 3) return following ^ second.label.toString().length();
    return second.weight;
  }

  // A collection may come while the new object waits for a compressed reference.
  static int acrossAllocation(Link first) {
    Link second = first.next;
    Link made = new Link();
    made.next = second;
    first.label = made;
    return made.next == first.next ? ((Link) first.label).next.weight : -1;
  }

  // graph: sumOf
  // lacks: in-loop.*(poll|range-check)
  static int sumOf(List<Integer> list) {
    int sum = 0;
    for (int element : list) sum += element;
    return sum;
  }

  static int stepsUntil(int start, int limit) {
    int steps = 0;
    for (int i = start; i != limit; i++) steps += i & 1;
    return steps;
  }

  // graph: isMultiple
  // lacks: remainder
  static boolean isMultiple(long x) { return x % 16 == 0; }

  // graph: cornerOf
  // holds 2: in-loop.*load element
  static long cornerOf(int[][] rows, int row) {
    long sum = 0;
    for (int i = 0; i < rows.length; i++) sum += rows[row][i] * 31L / (rows[i].length + 1);
    return sum;
  }

  public static void main(String[] args) {
    Hot hot = new Hot(HeldValues.class);
    hot.gives(14, "afterFault", chain(3), 10);
    hot.givesOnce(7, "afterFault", chain(2), 10);
    hot.gives(3, "afterGuard", chain(2), 5);
    hot.givesOnce(Integer.MIN_VALUE ^ 4, "afterGuard", chain(2), Integer.MAX_VALUE);
    hot.gives(3, "acrossAllocation", chain(2));
    hot.gives(45, "sumOf", new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9)));
    hot.gives(10, "stepsUntil", 0, 20);
    hot.givesOnce(3, "stepsUntil", Integer.MAX_VALUE - 2, Integer.MIN_VALUE + 3);
    for (long x = -300; x < 300; x++) hot.givesOnce((x & 15) == 0, "isMultiple", x);
    int[][] rows = new int[9][30];
    rows[2][4] = 5;
    hot.gives(5L, "cornerOf", rows, 2);
    hot.givesOnce(ArrayIndexOutOfBoundsException.class, "cornerOf", rows, 9);
    hot.givesOnce(0L, "cornerOf", new int[0][], 9);
  }
}
