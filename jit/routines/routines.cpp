#include "jit/routines/routines.h"

#include <algorithm>
#include <array>
#include <vector>

#include "jit/routines/definition.h"

namespace breve::jit {

const std::vector<const Routine*>& allRoutines() {
  static const auto kAll = [] {
    using namespace routines;
    std::vector<const Routine*> all;
    for (const auto group :
         {forAes(), forArrays(), forBase64(), forBigIntegers(), forChaCha20(), forChecksums(),
          forClocks(), forDecimals(), forDigests(), forMath(), forObjects(), forPrimeFields(),
          forRawMemory(), forSorting(), forStrings()}) {
      for (const Routine& routine : group) all.push_back(&routine);
    }
    return all;
  }();
  return kAll;
}

std::string_view Routine::name() const {
  return method == KnownMethod::kNone ? operation : rowOf(method).name;
}

const void* Routine::function() const {
  auto width = static_cast<size_t>(routines::vectorWidth());
  while (versions[width] == nullptr) --width;
  return versions[width];
}

uint32_t Routine::number() const {
  return static_cast<uint32_t>(std::ranges::find(allRoutines(), this) - allRoutines().begin());
}

const Routine& routineFor(KnownMethod method) {
  return **std::ranges::find(allRoutines(), method, &Routine::method);
}

const Routine& routineNumbered(uint32_t number) { return *allRoutines().at(number); }

const Routine* findRoutine(const Method& method) {
  static const auto kByMethod = [] {
    std::array<const Routine*, static_cast<size_t>(KnownMethod::kCount)> table{};
    for (const Routine* routine : allRoutines()) {
      if (routine->method != KnownMethod::kNone)
        table[static_cast<size_t>(routine->method)] = routine;
    }
    return table;
  }();
  return kByMethod[static_cast<size_t>(method.known)];
}

}  // namespace breve::jit
