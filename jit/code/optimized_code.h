// What the VM must know of optimized code to walk its frames, and to turn one into the interpreter
// frames that it stands for.
//
//   caller's frame pointer   <- frame pointer
//   slot 0, 1, 2 ...         downwards
//   arguments for callees    <- stack pointer
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "jit/code/compiled_method.h"
#include "jit/code/referent.h"
#include "vm/methods/profile.h"

namespace breve::jit {

// Slot 0 is the VM's (see compiled_frames.h).
inline constexpr uint32_t kFirstValueSlot = 1;

constexpr int32_t offsetOfSlot(uint32_t slot) { return -8 * static_cast<int32_t>(slot + 1); }

// The method that was compiled, which is scope 0, or one that is inlined.
struct InlinedScope {
  Near<Method> method;
  uint16_t parent;
  uint32_t callerBci;
};

// What a Site of optimized code stands for; its `bci` is the index of this.
struct Point {
  uint32_t state;        // in OptimizedCode::states
  uint32_t landing = 0;  // where the code catches exceptions from here, if it does
  uint32_t bci;
  uint16_t scope;
  DeoptCause cause;
  bool awaitsResult;
};

// A state is a row of varints:
//   a bit for each register that holds a reference in its compressed form, at a guard or a fault
//   the number of roots, and each root's value
//   the number of removed objects, and each one's class and length
//   for each of those: the number of members, each one's offset, type and value, and its lock count
//   for each frame, newest first: the number of slots, and each one's value
// A value is a payload times eight, plus one of these.
enum class ValueTag : uint8_t {
  kDead,  // but with the payload kSum, an int: a constant follows as for kConstant, then a value
  kRegister,
  kSlot,
  kConstant,     // the bits follow as another varint, the sign lowest
  kReferenceAt,  // the payload of these two, and a class, is an index into OptimizedCode::addresses
  kMirror,
  kRemovedObject,
  kVector,  // all the elements of a removed array; the payload is the slot with the first
};
inline constexpr uint32_t kValueTagBits = 3;
inline constexpr uint64_t kSum = 1;

// In place of a length: the object is a box from valueOf, and so may be one of the shared ones.
inline constexpr int32_t kFromValueOf = 1;
// In place of the last member's offset: unless this value is the mirror of the class, it is the
// object, or null, and nothing is to be made.
inline constexpr uint32_t kExistingObject = 0;

class ContextProfile;

struct OptimizedCode {
  bool isOfStudy() const { return counts != nullptr || generation != 0; }

  ObjectPlaces places;
  std::vector<InlinedScope> scopes;
  std::vector<Point> points;
  std::vector<uint8_t> states;
  std::vector<Near<const void>> addresses;
  std::optional<uint32_t> loopEntry;  // for on-stack replacement
  // Those it names that can be unloaded. Only a running frame keeps them loaded.
  std::vector<const Class*> classes;

  // See jit/engine/studies.h. Of deep code, the generation says how many studies led up to it.
  std::shared_ptr<ContextProfile> counts;  // null unless it is counting code
  uint32_t generation = 0;
  std::atomic<uint32_t> samples = 0;  // since it was made, or retired

  std::atomic<bool> isRetired = false;  // no new frame will run it
  // Set if frames that still run it must stop doing so.
  std::optional<DeoptCause> invalidity;
};

}  // namespace breve::jit
