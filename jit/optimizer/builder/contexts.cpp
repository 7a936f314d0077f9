// What counting code counts, and what deep code guesses from it about classes.
#include "jit/optimizer/builder/builder.h"

namespace breve::jit {

void Builder::count(Counter BlockCounts::* counter) {
  if (counted_ == nullptr || counted_->blocks.size == 0) return;
  const auto index = static_cast<size_t>(plan_.flow().indexAt(step_->block->start));
  add(op::Count{&(counted_->blocks.get()[index].*counter)});
}

void Builder::countClass(Node* object) {
  if (counted_ != nullptr && !reducer_.typeOf(*object).isExact)
    add(op::CountClass{&context_.counts->addSite(*counted_, bci_)}, {object});
}

const ClassCounts* Builder::countedClasses() const {
  const CallingContext* guide = plan_.guide();
  const ClassCounts* site = guide == nullptr ? nullptr : guide->classesAt(bci_);
  if (site == nullptr) return nullptr;
  uint64_t total = site->others.count.get();
  for (const ClassCounts::Entry& entry : site->entries) total += entry.count.get();
  return total >= fewestChancesInContext() ? site : nullptr;
}

// One comparison then answers this test and all that follow, and selects the object's methods.
void Builder::guessClass(Node* object) {
  const ClassCounts* site = countedClasses();
  if (site == nullptr || site->nulls.get() != 0 || site->others.count.get() != 0 ||
      site->entries[1].type != nullptr || !plan_.mayGuessAt(bci_))
    return;
  const Class* sole = site->entries[0].type;
  if (sole == nullptr) return;
  guard(Predicate::compare(object, Condition::kNotEqual, null()), DeoptCause::kContextGuess);
  guard(typeTest(TestKind::kExact, object, *sole, false), DeoptCause::kContextGuess);
}

}  // namespace breve::jit
