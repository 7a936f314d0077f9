// Vectors are loaded from and stored to segments, on the heap and off it, in either byte order.
// options: --add-modules=jdk.incubator.vector
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

public class VectorSegments {
  static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  static final int LENGTH = 37;

  static void addAndSwap(MemorySegment from, MemorySegment to, int added) {
    for (int i = 0; i < LENGTH; i += INTS.length()) {
      VectorMask<Integer> inRange = INTS.indexInRange(i, LENGTH);
      IntVector.fromMemorySegment(INTS, from, 4L * i, ByteOrder.LITTLE_ENDIAN, inRange).add(added)
          .intoMemorySegment(to, 4L * i, ByteOrder.BIG_ENDIAN, inRange);
    }
  }

  public static void main(String[] args) {
    int[] values = new int[LENGTH + 1];
    MemorySegment onHeap = MemorySegment.ofArray(values).asSlice(0, 4 * LENGTH);
    MemorySegment offHeap;
    try (Arena arena = Arena.ofConfined()) {
      offHeap = arena.allocate(4 * LENGTH, 4);
      for (int i = 0; i < LENGTH; i++) offHeap.setAtIndex(ValueLayout.JAVA_INT, i, i * 1001);
      for (int round = 0; round < Check.scaled(12_000); round++) {
        addAndSwap(offHeap, onHeap, round);
        Check.equal(Integer.reverseBytes(round % LENGTH * 1001 + round), values[round % LENGTH]);
        Check.equal(0, values[LENGTH]);
      }
    }
    Check.fails(IllegalStateException.class, () -> addAndSwap(offHeap, onHeap, 0));
  }
}
