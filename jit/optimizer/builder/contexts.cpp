// What counting code counts, and what deep code guesses from it about classes and method handles.
#include "jit/optimizer/builder/builder.h"
#include "vm/invoke/linkage.h"

namespace breve::jit {
namespace {

constexpr float kSmallestTargetShare = 0.15F;

}  // namespace

void Builder::count(Counter BlockCounts::* counter) {
  if (counted_ == nullptr || counted_->blocks.size == 0) return;
  const auto index = static_cast<size_t>(plan_.flow().indexAt(step_->block->start));
  add(op::Count{&(counted_->blocks.get()[index].*counter)});
}

void Builder::countClass(Node* object) {
  if (counted_ == nullptr || reducer_.typeOf(*object).isExact) return;
  add(op::CountClass{&context_.counts->addSite(*counted_, bci_, false)}, {object});
}

const ClassCounts* Builder::countedClasses(bool ofMethods) const {
  const CallingContext* guide = plan_.guide();
  const ClassCounts* site = guide == nullptr ? nullptr : guide->classesAt(bci_);
  if (site == nullptr || site->countsMethods != ofMethods) return nullptr;
  uint64_t total = site->others.count.get();
  for (const ClassCounts::Entry& entry : site->entries) total += entry.count.get();
  return total >= fewestChancesInContext() ? site : nullptr;
}

// One comparison then answers this test and all that follow, and selects the object's methods.
void Builder::guessClass(Node* object) {
  const ClassCounts* site = countedClasses();
  if (site == nullptr || site->nulls.get() != 0 || site->others.count.get() != 0 ||
      site->entries[1].key != nullptr || !plan_.mayGuessAt(bci_))
    return;
  const Class* sole = site->entries[0].type();
  if (sole == nullptr) return;
  guard(Predicate::compare(object, Condition::kNotEqual, null()), DeoptCause::kContextGuess);
  guard(typeTest(TestKind::kExact, object, *sole, false), DeoptCause::kContextGuess);
}

// The library gives a handle that is called often a method of its own, in which it is a constant.
void Builder::callCountedTargets(const Method& primitive, Arguments arguments,
                                 std::vector<Path>& returned) {
  const ClassCounts* site = countedClasses(true);
  if (site == nullptr && counted_ == nullptr) return;
  const InvokeOffsets offsets = invokeOffsets();
  const auto load = [&](BasicType type, Node* object, size_t offset) {
    return add(op::Load{Place::raw(type, offset)}, {object});
  };
  Node* member =
      primitive.kind != MethodKind::kInvokeBasic
          ? arguments.back()
          : load(BasicType::kReference,
                 load(BasicType::kReference, arguments[0], offsets.handleForm), offsets.formEntry);
  Node* target = load(BasicType::kInt, member, offsets.memberTarget);
  if (counted_ != nullptr) {
    ClassCounts& counts = context_.counts->addSite(*counted_, bci_, true);
    if (counts.countsMethods) add(op::CountClass{&counts}, {target});
  }
  if (site == nullptr) return;

  std::vector<std::pair<float, Method*>> usual;
  auto remaining = static_cast<float>(site->others.count.get());
  for (const ClassCounts::Entry& entry : site->entries) {
    const auto count = static_cast<float>(entry.count.get());
    remaining += count;
    if (Method* method = entry.method()) usual.emplace_back(count, method);
  }
  std::erase_if(usual,
                [&](const auto& seen) { return seen.first < kSmallestTargetShare * remaining; });
  std::ranges::sort(usual, std::greater{});
  for (const auto& [count, method] : usual) inquiry_.mention(*method->holder);
  remaining *= 1.01F;
  for (const auto& [count, method] : usual) {
    std::optional<Path> other =
        split(Predicate::compare(target, Condition::kEqual, integer(nearAddress(method))),
              count / remaining);
    remaining -= count;
    if (isLive()) callTargetOf(primitive, *method, arguments);
    if (isLive()) returned.push_back(suspend());
    if (!other) return;
    resume(std::move(*other));
  }
}

}  // namespace breve::jit
