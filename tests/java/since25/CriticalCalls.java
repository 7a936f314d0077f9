// A critical downcall is passed addresses within the heap, while another thread collects.
// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class CriticalCalls {
  static volatile boolean done;

  public static void main(String[] args) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle copy = linker.downcallHandle(linker.defaultLookup().findOrThrow("memcpy"),
        FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true));
    MethodHandle close = linker.downcallHandle(linker.defaultLookup().findOrThrow("close"),
        FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
    Thread.ofPlatform().daemon().start(() -> {
      for (int i = 0; i < 10 && !done; i++) System.gc();
    });
    MemorySegment offHeap = Arena.global().allocateFrom(JAVA_INT, 7, 8);
    Check.hot(() -> {
      int[] target = new int[4];
      copy.invokeExact(MemorySegment.ofArray(target).asSlice(4), offHeap, 8L);
      Check.equal(new int[] {0, 7, 8, 0}, target);
      Check.equal(-1, (int) close.invokeExact(MemorySegment.ofArray(target), -1));
      int badDescriptor = 9;
      Check.equal(badDescriptor, target[0]);
    });
    done = true;
  }
}
