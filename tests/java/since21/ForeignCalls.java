// Downcalls and upcalls. Each function of tests/native is called directly, and then through an
// upcall stub whose target calls it, which takes every argument and result both ways.
// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.List;

public class ForeignCalls {
  static final Linker LINKER = Linker.nativeLinker();
  static final Arena ARENA = Arena.global();
  static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup(Path.of(System.getProperty("test.library")), ARENA);

  static MethodHandle function(String name, FunctionDescriptor shape, Linker.Option... options) {
    return LINKER.downcallHandle(LIBRARY.find(name).orElseThrow(), shape, options);
  }

  static List<MethodHandle> bothWays(String name, FunctionDescriptor shape) {
    MethodHandle direct = allocating(function(name, shape));
    return List.of(direct, allocating(LINKER.downcallHandle(LINKER.upcallStub(direct, shape, ARENA), shape)));
  }

  static MethodHandle allocating(MethodHandle handle) {
    return handle.type().parameterType(0) == SegmentAllocator.class ? handle.bindTo(ARENA) : handle;
  }

  static void scalars() throws Throwable {
    Number[] values = {(byte) -1, (short) -2, -3, -4L, 5, 6, 7, 8, 1L << 33, 1.5f,
        2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, -9.5f, (byte) -10};
    double expected = 0;
    for (Number value : values) expected = 2 * expected + value.doubleValue();
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG,
        JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE,
        JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_BYTE);
    Double sum = expected;
    for (MethodHandle weigh : bothWays("weigh", shape)) {
      Check.hot(() -> Check.equal(sum, weigh.invokeWithArguments((Object[]) values)));
    }
  }

  static List<MemorySegment> results(String name, StructLayout layout, MemorySegment argument) throws Throwable {
    List<MethodHandle> handles = bothWays(name, FunctionDescriptor.of(layout, layout));
    MemorySegment value = ARENA.allocate(layout).copyFrom(argument);
    return List.of((MemorySegment) handles.get(0).invoke(value), (MemorySegment) handles.get(1).invoke(value));
  }

  static void structs() throws Throwable {
    StructLayout mixed = MemoryLayout.structLayout(JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_DOUBLE);
    long[] pair = {3, Double.doubleToLongBits(-8)};
    for (MemorySegment result : results("swapMixed", mixed, MemorySegment.ofArray(pair))) {
      Check.equal(-8, result.get(JAVA_INT, 0));
      Check.equal(3.0, result.get(JAVA_DOUBLE, 8));
    }
    StructLayout floats = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
    for (MemorySegment result : results("rotateFloats", floats, MemorySegment.ofArray(new float[] {1, 2, 3}))) {
      Check.equal(new float[] {2, 3, 1}, result.toArray(JAVA_FLOAT));
    }
    StructLayout large = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    for (MemorySegment result : results("reverseLarge", large, MemorySegment.ofArray(new long[] {1, 2, 3, -4}))) {
      Check.equal(new long[] {-4, 3, 2, 1}, result.toArray(JAVA_LONG));
    }
  }

  static void variadicAndErrno() throws Throwable {
    MethodHandle sumPairs = function("sumPairs",
        FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE),
        Linker.Option.firstVariadicArg(1));
    Check.equal(-4.5, (double) sumPairs.invokeExact(2, 3, 0.5, -2, 3.0));
    MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
    function("fail", FunctionDescriptor.ofVoid(JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, 42);
    Check.equal(42, state.get(JAVA_INT, 0));
  }

  static int collectAndDouble(int value) {
    System.gc();
    Thread.yield();
    return 2 * value;
  }

  static void otherThreads() throws Throwable {
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    MethodHandle target = MethodHandles.lookup().findStatic(ForeignCalls.class, "collectAndDouble", shape.toMethodType());
    MethodHandle onNewThread = function("onNewThread", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    int threads = Thread.getAllStackTraces().size();
    try (Arena arena = Arena.ofShared()) {
      MemorySegment stub = LINKER.upcallStub(target, shape, arena);
      Check.equal(20, (int) onNewThread.invokeExact(stub, 5));
      Check.equal(threads, Thread.getAllStackTraces().size());
      Virtual.run(2, () -> Check.equal(14, (int) LINKER.downcallHandle(stub, shape).invokeExact(7)));
    }
  }

  public static void main(String[] args) throws Throwable {
    scalars();
    structs();
    variadicAndErrno();
    otherThreads();
  }
}
