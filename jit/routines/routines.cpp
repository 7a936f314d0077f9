#include "jit/routines/routines.h"

#include <algorithm>
#include <vector>

#include "jit/assembler/vector_assembler.h"
#include "jit/routines/definition.h"
#include "vm/classes/loader.h"

namespace breve::jit {

const std::vector<const Routine*>& allRoutines() {
  static const auto kAll = [] {
    using namespace routines;
    std::vector<const Routine*> all;
    for (const auto group :
         {forArrays(), forBigIntegers(), forDigests(), forMath(), forObjects(), forStrings()}) {
      for (const Routine& routine : group) all.push_back(&routine);
    }
    return all;
  }();
  return kAll;
}

const void* Routine::function() const {
  return wide != nullptr && VectorAssembler::size() != 0 ? wide : plain;
}

uint32_t Routine::number() const {
  return static_cast<uint32_t>(std::ranges::find(allRoutines(), this) - allRoutines().begin());
}

const Routine& routineNumbered(uint32_t number) { return *allRoutines().at(number); }

const Routine* findRoutine(const Method& method) {
  if (!method.holder->loader->isBoot()) return nullptr;
  for (const Routine* routine : allRoutines()) {
    if (routine->name.size() == method.nameLength && routine->holder == method.holder->name &&
        routine->name == method.name() && routine->descriptor == method.descriptor())
      return routine;
  }
  return nullptr;
}

}  // namespace breve::jit
