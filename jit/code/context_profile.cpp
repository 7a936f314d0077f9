#include "jit/code/context_profile.h"

#include <set>

namespace breve::jit {
namespace {

Mutex<LockRank::kContextProfiles> registry;
std::set<ContextProfile*> profiles;

void forgetIn(CallingContext& context, FunctionRef<bool(const Class&)> isDying) {
  if (context.method != nullptr && isDying(context.method->source())) context.method = nullptr;
  for (ClassCounts* site = context.firstSite; site != nullptr; site = site->next) {
    for (ClassCounts::Entry& entry : site->entries) {
      if (entry.key == nullptr ||
          !isDying(site->countsMethods ? *entry.method()->holder : *entry.type()))
        continue;
      entry.key = nullptr;
      site->others.count.set(site->others.count.get() + entry.count.get());
      entry.count.set(0);
    }
  }
  for (CallingContext* callee = context.firstCallee; callee != nullptr; callee = callee->nextCallee)
    forgetIn(*callee, isDying);
}

}  // namespace

CallingContext* CallingContext::calleeAt(uint32_t bci, const Method& callee) const {
  CallingContext* known = firstCallee;
  while (known != nullptr && (known->callerBci != bci || known->method != &callee))
    known = known->nextCallee;
  return known;
}

ClassCounts* CallingContext::classesAt(uint32_t bci) const {
  ClassCounts* site = firstSite;
  while (site != nullptr && site->bci != bci) site = site->next;
  return site;
}

float CallingContext::work() const {
  float bytes = 0;
  for (const BlockCounts& block : blocks.get())
    bytes += (static_cast<float>(block.taken.get()) + static_cast<float>(block.passed.get())) *
             static_cast<float>(block.size);
  for (const CallingContext* callee = firstCallee; callee != nullptr; callee = callee->nextCallee)
    bytes += callee->work();
  return bytes;
}

GuessPlace CallingContext::placeOf(uint32_t bci) const {
  GuessPlace place = GuessPlace().within(bci);
  for (const CallingContext* callee = this; callee->caller != nullptr; callee = callee->caller)
    place = place.within(callee->callerBci);
  return place;
}

ContextProfile::ContextProfile(uint32_t generation) : generation_(generation) {
  const std::scoped_lock lock(registry);
  profiles.insert(this);
}

ContextProfile::~ContextProfile() {
  const std::scoped_lock lock(registry);
  profiles.erase(this);
}

CallingContext& ContextProfile::enter(CallingContext* caller, uint32_t bci, const Method& callee,
                                      const ControlFlow& flow) {
  if (CallingContext* known = caller == nullptr ? root_ : caller->calleeAt(bci, callee))
    return *known;
  CallingContext& context = *arena_.make<CallingContext>();
  context.method = &callee;
  context.callerBci = bci;
  context.caller = caller;
  if (caller == nullptr || !flow.isStraight()) {
    context.blocks = arena_.makeArray<BlockCounts>(flow.blocks().size());
    for (size_t i = 0; i < flow.blocks().size(); ++i)
      context.blocks.get()[i].size = flow.blocks()[i].end - flow.blocks()[i].start;
  }
  if (caller == nullptr) return *(root_ = &context);
  context.nextCallee = std::exchange(caller->firstCallee, &context);
  return context;
}

ClassCounts& ContextProfile::addSite(CallingContext& context, uint32_t bci, bool countsMethods) {
  if (ClassCounts* known = context.classesAt(bci)) return *known;
  ClassCounts& site = *arena_.make<ClassCounts>();
  site.bci = bci;
  site.countsMethods = countsMethods;
  site.next = std::exchange(context.firstSite, &site);
  return site;
}

void ContextProfile::forget(FunctionRef<bool(const Class&)> isDying) {
  assertWorldStopped();
  const std::scoped_lock lock(registry);
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the order has no effect
  for (const ContextProfile* profile : profiles) {
    if (profile->root_ != nullptr) forgetIn(*profile->root_, isDying);
  }
}

}  // namespace breve::jit
