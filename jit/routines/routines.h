// Methods of the class library that compiled code runs as C functions on raw object pointers. A
// routine reaches no safepoint and does not throw. It may decline a case, and then the method
// itself runs.
//
// The template code of such a method tries its routine first, so every caller gains by it.
// Optimized code calls most routines without going through the method.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/library/known_methods.h"

namespace breve::jit {

// What a routine returns, unless that is a float or a double: an int without its sign extended, a
// long (if negative, only from kTotal), a reference, zero for void, or kDeclined. A float or a
// double that is NaN declines, except from kTotal.
enum class Reply : int64_t { kDone = 0, kDeclined = -1 };

struct Routine {
  enum class Effect : uint8_t {
    kTotal,  // it writes nothing and never declines
    kReads,
    kWritesElements,  // of arrays, and nothing else
    kWrites,
    // It takes the Thread before the method's arguments, and only the method's own code calls it.
    kUsesThread,
  };

  KnownMethod method;          // that it stands in for, if any
  std::string_view operation;  // what it does, if it stands in for none
  Effect effect;
  std::array<const void*, 3> versions;  // by Width (cpu.h); null where the one before serves
  bool skipsReceiver = false;

  // Those of the method's arguments that it takes. Any after these are left out, as x86-64 has no
  // more registers for them.
  template <typename Argument>
  std::span<Argument> takenOf(std::span<Argument> arguments) const {
    constexpr size_t kMostArguments = 6;
    arguments = arguments.subspan(skipsReceiver ? 1 : 0);
    return arguments.first(std::min(arguments.size(), kMostArguments));
  }

  std::string_view name() const;
  const void* function() const;
  // The same in every run of one build.
  uint32_t number() const;
};

const std::vector<const Routine*>& allRoutines();
// Null for any other method.
const Routine* findRoutine(const Method& method);
const Routine& routineFor(KnownMethod method);
const Routine& routineNumbered(uint32_t number);

// frem and drem.
const Routine& remainderRoutine(Kind kind);
// System.arraycopy between arrays that are known to have one primitive type, or to be null.
const Routine& primitiveCopyRoutine(uint32_t elementShift);

}  // namespace breve::jit
