// An upcall rounds to nearest, whatever mode its caller has, and the caller keeps that mode.
// skip: hotspot (there a downcall's mode stays in force in Java)
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

public class UpcallRounding {
  static final int UPWARD = System.getProperty("os.arch").equals("amd64") ? 0x800 : 0x400000;
  static final Linker LINKER = Linker.nativeLinker();
  static double one = 1;

  static MethodHandle function(String name, FunctionDescriptor type) {
    return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type);
  }

  static int compare(MemorySegment left, MemorySegment right) {
    System.out.println(one + 1e-30); // expect: 1.0
    return 0;
  }

  public static void main(String[] args) throws Throwable {
    FunctionDescriptor comparison = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
    MemorySegment upcall = LINKER.upcallStub(
        MethodHandles.lookup().findStatic(UpcallRounding.class, "compare", comparison.toMethodType()),
        comparison, Arena.global());
    function("fesetround", FunctionDescriptor.of(JAVA_INT, JAVA_INT)).invoke(UPWARD);
    function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
        .invoke(Arena.global().allocate(2), 2L, 1L, upcall);
    System.out.println(one + 1e-30); // expect: 1.0
    MethodHandle rint = function("rint", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE));
    System.out.println((double) rint.invoke(0.25)); // expect: 1.0
  }
}
