// What the Vector API asks about the CPU.
#include "jit/assembler/vector_assembler.h"
#include "runtime/binding/builtin.h"
#include "runtime/jni/platform_strings.h"

namespace breve::runtime {
namespace {

// This decides the preferred species, which programs can see, so it is the same in every tier. With
// -1 the library falls back on 64 bits.
int32_t maxLaneCount(Thread& /*thread*/, Class& lane) {
  const uint32_t bytes = jit::VectorAssembler::size();
  return bytes == 0 || !lane.isPrimitive()
             ? -1
             : static_cast<int32_t>(bytes >> sizeShift(lane.basicType));
}

// JDK 25 names the functions of its native math library by these, and fails if they do not suit the
// size of vectors. Only x86-64 has these two sizes.
Object* cpuFeatures(Thread& thread) {
  switch (jit::VectorAssembler::size()) {
    case 64: return newPlatformString(thread, "avx, avx2, avx512f, avx512dq");
    case 32: return newPlatformString(thread, "avx, avx2");
    default: return newPlatformString(thread, "");
  }
}

const Builtins vectorBuiltins{
    "jdk/internal/vm/vector/VectorSupport",
    {noOperation("registerNatives"), builtin<maxLaneCount>("getMaxLaneCount"),
     builtin<cpuFeatures>("getCPUFeatures")}};

}  // namespace
}  // namespace breve::runtime
