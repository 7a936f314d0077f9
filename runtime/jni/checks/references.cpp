#include "runtime/jni/checks/references.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "runtime/jni/environment.h"
#include "vm/heap/global_roots.h"

namespace breve::runtime {
namespace {

constinit std::array<std::atomic<jobject>, 1024> quarantined{};
constinit std::atomic<size_t> quarantines = 0;

// A deque's elements lie in blocks, so one subtraction rules out a whole run of them.
bool isLocalPlace(const std::deque<Object*>& places, Object* const* place) {
  constexpr size_t kRun = 64;  // divides the size of a block
  for (size_t run = (places.size() + kRun - 1) / kRun; run-- > 0;) {
    const size_t first = run * kRun;
    const size_t offset =
        (reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(&places[first])) /
        sizeof(Object*);
    if (offset < std::min(kRun, places.size() - first)) return &places[first + offset] == place;
  }
  return false;
}

}  // namespace

jobjectRefType kindOfReference(const Thread& thread, jobject reference) {
  const Handle handle = handleOf(reference);
  const std::optional<Strength> strength = globalRootStrength(handle);
  if (!strength) {
    return isLocalPlace(thread.localReferences, handle.place()) && handle ? JNILocalRefType
                                                                          : JNIInvalidRefType;
  }
  if (strength == Strength::kStrong) return handle ? JNIGlobalRefType : JNIInvalidRefType;
  const auto isThis = [&](jobject other) { return other == reference; };
  return !handle && std::ranges::any_of(quarantined, isThis) ? JNIInvalidRefType
                                                             : JNIWeakGlobalRefType;
}

jobject quarantine(jobject reference) {
  // The collector may be reading the place.
  std::atomic_ref(*reinterpret_cast<Object**>(reference)).store(nullptr);
  return quarantined[quarantines++ % quarantined.size()].exchange(reference);
}

}  // namespace breve::runtime
