// Turning a call site into the cheapest thing that is right: no call, a direct one, or a table.
// Each of these functions pushes the result, unless the path has ended.
#include <functional>

#include "jit/optimizer/builder/builder.h"
#include "vm/methods/directives.h"

namespace breve::jit {
namespace {

// A receiver rarer than this is not worth its guard at a site that needs the table anyway.
constexpr float kSmallestShare = 0.1F;
// The same at a megamorphic site, whose shares are only estimates.
constexpr float kSmallestSampledShare = 0.25F;
constexpr float kFewestSamples = 8;
constexpr size_t kMostGuessedReceivers = 3;
// Deep code tests for a class with a target of this size even at a megamorphic site, if it has the
// smallest share of the calls that reach the test.
constexpr uint32_t kSmallTargetSize = 40;
// It guesses that no other class will come if the rarest has this share. A site with a long tail
// of rare classes will meet more.
constexpr float kShareOfLastReceiver = 0.02F;

struct Receiver {
  CacheEntry entry;
  float count;
};

// A sample whose class lacks the site's interface is left out: its call threw.
std::vector<Receiver> sampledReceivers(const CallSite& site, const InlineCache& cache) {
  std::vector<Receiver> receivers;
  for (const Near<Class>& sample : cache.sampledClasses()) {
    Class* type = sample.acquire();
    Method* target = type == nullptr ? nullptr : selectTarget(site, *type);
    if (target == nullptr) continue;
    const auto known = std::ranges::find_if(
        receivers, [&](const Receiver& seen) { return seen.entry.receiver == type; });
    ++(known != receivers.end() ? *known : receivers.emplace_back(CacheEntry{type, target})).count;
  }
  return receivers;
}

// Commonest first.
std::vector<Receiver> receiversOf(const CallSite& site, bool isMegamorphic) {
  const InlineCache* cache = site.cache.acquire();
  if (cache == nullptr) return {};
  std::vector<Receiver> receivers;
  if (isMegamorphic) receivers = sampledReceivers(site, *cache);
  for (size_t i = 0; i < InlineCache::kCapacity && !isMegamorphic; ++i) {
    const CacheEntry entry = cache->entries[i].load(std::memory_order_acquire);
    if (entry.receiver != nullptr)
      receivers.push_back({entry, static_cast<float>(cache->callsAt(i)) + 1});
  }
  std::ranges::sort(receivers, std::greater{}, &Receiver::count);
  return receivers;
}

// The same from a calling context. The last has no class, and stands for all that are not known.
std::vector<Receiver> receiversOf(const CallSite& site, const ClassCounts& counts) {
  std::vector<Receiver> receivers;
  auto unknown = static_cast<float>(counts.others.count.get());
  for (const ClassCounts::Entry& entry : counts.entries) {
    Class* type = entry.type();
    Method* target = type == nullptr ? nullptr : selectTarget(site, *type);
    const auto count = static_cast<float>(entry.count.get());
    if (target != nullptr)
      receivers.push_back({{type, target}, count + 1});
    else
      unknown += count;
  }
  std::ranges::sort(receivers, std::greater{}, &Receiver::count);
  if (unknown != 0) receivers.push_back({{}, unknown});
  return receivers;
}

float callsTo(std::span<const Receiver> receivers) {
  float calls = 0;
  for (const Receiver& seen : receivers) calls += seen.count;
  return calls;
}

bool hasSmallTarget(const Receiver& seen) {
  const MethodBody* body =
      seen.entry.receiver == nullptr ? nullptr : seen.entry.target->body.acquire();
  return body != nullptr && body->bytecode.size <= kSmallTargetSize;
}

// Whether no class but these is to be expected, and each is worth its test.
bool areAllThereWillBe(std::span<const Receiver> counted) {
  if (counted.back().entry.receiver == nullptr) return false;
  return counted.size() <= kMostGuessedReceivers ||
         (std::ranges::all_of(counted, hasSmallTarget) &&
          counted.back().count >= kShareOfLastReceiver * callsTo(counted));
}

// At a site that needs the table anyway, leaves the receivers that are worth a test before it.
void keepUsual(std::vector<Receiver>& receivers, bool isMegamorphic, bool areCounted) {
  float untested = callsTo(receivers);
  const float least = isMegamorphic ? kSmallestSampledShare * std::max(untested, kFewestSamples)
                                    : kSmallestShare * untested;
  const float leastIfSmall = kShareOfLastReceiver * untested;
  std::erase_if(receivers, [&](const Receiver& seen) {
    const bool isUsual =
        seen.count >= least || (areCounted && hasSmallTarget(seen) &&
                                seen.count >= std::max(kSmallestShare * untested, leastIfSmall));
    if (!isUsual || seen.entry.receiver == nullptr) return true;
    untested -= seen.count;
    return false;
  });
}

}  // namespace

void Builder::invoke(const Instruction& instruction) {
  const CallSite& site = body_.siteAt(bci_);
  Method* target = inquiry_.targetOf(method_, site);
  if (target == nullptr) {
    giveUpUnresolved();
    return;
  }
  callResult_ = site.result;
  depth_ -= site.argumentSlots;
  List<Node*> arguments(graph_.pool());
  arguments.reserve(site.argumentSlots + 1);
  std::ranges::copy_if(std::span(operands() + depth_, site.argumentSlots),
                       std::back_inserter(arguments), std::identity{});
  if (instruction.opcode() != Opcode::kInvokestatic &&
      instruction.opcode() != Opcode::kInvokedynamic)
    checkNull(arguments[0]);
  if (!isLive()) return;
  if (Node* appendix = inquiry_.appendixOf(method_, site)) arguments.push_back(appendix);
  // From here on, several paths may each push a result over the arguments.
  stateBefore();
  if (site.dispatch == Dispatch::kDirect) {
    callMethod(*target, arguments);
  } else {
    callVirtual(*target, site.requiredInterface, &site, arguments);
  }
}

void Builder::callVirtual(Method& resolved, const Class* required, const CallSite* site,
                          Arguments arguments) {
  const Type receiver = reducer_.typeOf(*arguments[0]);
  const bool isFixed = site != nullptr ? site->dispatch == Dispatch::kCheckedDirect
                                       : resolved.slot == Method::kNoSlot;
  const bool implements =
      required == nullptr || (receiver.type != nullptr && receiver.type->isSubtypeOf(*required));
  Method* target = nullptr;
  if (implements) target = isFixed ? &resolved : inquiry_.uniqueTarget(receiver, resolved);
  if (target != nullptr) {
    callMethod(*target, arguments);
  } else if (site == nullptr) {
    callByTable(resolved, required, false, arguments);
  } else {
    countClass(arguments[0]);
    if (!callPresentReceiver(*site, arguments)) callByProfile(resolved, required, *site, arguments);
  }
}

// A site's profile mixes all its callers. Where this one's receiver comes from a constant's fields,
// the object that is there now is a better guide.
bool Builder::callPresentReceiver(const CallSite& site, Arguments arguments) {
  if (site.state() < CacheState::kPolymorphic ||
      hasFailed(body_, bci_, DeoptCause::kPresentReceiver))
    return false;
  const Object* receiver = Inquiry::presentValueOf(*arguments[0]);
  if (receiver == nullptr) return false;
  Class& type = *receiver->type;
  Method* target = selectTarget(site, type);
  if (target == nullptr) return false;
  inquiry_.noteReceiver(method_, site, type);
  guard(typeTest(TestKind::kExact, arguments[0], type, false), DeoptCause::kPresentReceiver);
  if (isLive()) callMethod(*target, arguments);
  return true;
}

void Builder::callByProfile(Method& resolved, const Class* required, const CallSite& site,
                            Arguments arguments) {
  const ClassCounts* counted = countedClasses();
  bool isMegamorphic = site.state() == CacheState::kMegamorphic;
  std::vector<Receiver> receivers = receiversOf(site, isMegamorphic);
  // The profile is of every caller, and this one may know better.
  if (const Type known = reducer_.typeOf(*arguments[0]); known.type != nullptr) {
    std::erase_if(receivers, [&](const Receiver& seen) {
      return known.isExact || !seen.entry.receiver->isSubtypeOf(*known.type);
    });
  }
  DeoptCause cause = hasFailed(body_, bci_, DeoptCause::kReceiver) ? DeoptCause::kReceiverAgain
                                                                   : DeoptCause::kReceiver;
  bool speculates = !isMegamorphic && !receivers.empty() && receivers.size() <= 2 &&
                    !hasFailed(body_, bci_, DeoptCause::kReceiverAgain);
  if (counted != nullptr) {
    std::vector<Receiver> own = receiversOf(site, *counted);
    const bool mayGuess = areAllThereWillBe(own) && plan_.mayGuessAt(bci_);
    if (mayGuess || !speculates) {
      isMegamorphic = own.size() > InlineCache::kCapacity;
      receivers = std::move(own);
      speculates = mayGuess;
      cause = DeoptCause::kContextGuess;
    }
  }
  float remaining = callsTo(receivers);
  if (!speculates) {
    keepUsual(receivers, isMegamorphic, counted != nullptr);
    remaining *= 1.02F;
  }

  for (const Receiver& seen : receivers) inquiry_.noteReceiver(method_, site, *seen.entry.receiver);

  std::vector<Path> returned;
  for (const Receiver& seen : receivers) {
    const Predicate test = typeTest(TestKind::kExact, arguments[0], *seen.entry.receiver, false);
    std::optional<Path> other;
    if (speculates && &seen == &receivers.back()) {
      guard(test, cause);
    } else {
      other = split(test, seen.count / remaining);
    }
    remaining -= seen.count;
    if (isLive()) callMethod(*seen.entry.target, arguments);
    if (isLive()) returned.push_back(suspend());
    if (!other) break;
    resume(std::move(*other));
  }
  if (isLive())
    callByTable(resolved, required, site.dispatch == Dispatch::kCheckedDirect, arguments);
  if (isLive()) returned.push_back(suspend());
  merge(returned);
}

void Builder::callByTable(Method& resolved, const Class* required, bool isFixed,
                          Arguments arguments) {
  if (context_.notes != nullptr)
    context_.notes->push_back({scope_.index, bci_, &resolved, "it has no likely receiver"});
  if (required != nullptr) inquiry_.mention(*required);
  using enum op::VirtualCall::Selection;
  const op::VirtualCall call{&resolved, required, isFixed ? kFixed : kByReceiver, callResult_};
  finishCall(make(call, arguments, stateInCall()), resolved);
}

void Builder::callPrimitive(Method& primitive, Arguments arguments) {
  using enum MethodKind;
  if (primitive.kind != kLinkToStatic) checkNull(arguments[0]);
  if (!isLive()) return;
  const Node& constant = *(primitive.kind == kInvokeBasic ? arguments.front() : arguments.back());
  if (constant.is<op::ObjectConstant>()) {
    callTargetOf(primitive, inquiry_.targetOfPrimitive(constant, primitive.kind == kInvokeBasic),
                 arguments);
    return;
  }
  std::vector<Path> returned;
  callCountedTargets(primitive, arguments, returned);
  if (isLive())
    finishCall(make(op::HandleCall{&primitive, callResult_}, arguments, stateInCall()), primitive);
  if (isLive()) returned.push_back(suspend());
  merge(returned);
}

void Builder::callTargetOf(const Method& primitive, Method& target, Arguments arguments) {
  using enum MethodKind;
  if (primitive.kind != kInvokeBasic) arguments = arguments.first(arguments.size() - 1);
  if (primitive.kind == kLinkToVirtual || primitive.kind == kLinkToInterface) {
    callVirtual(target, nullptr, nullptr, arguments);
  } else {
    callMethod(target, arguments);
  }
}

void Builder::callMethod(Method& target, Arguments arguments) {
  inquiry_.mention(*target.holder);
  if (target.kind >= MethodKind::kInvokeBasic) {
    callPrimitive(target, arguments);
  } else if (directivesFor(target).isBlackhole) {
    for (Node* argument : arguments) add(op::KeepAlive{}, {argument});
  } else if (!tryIntrinsic(target, arguments) && !tryInline(target.current(), arguments)) {
    callDirectly(target, arguments);
  }
}

void Builder::callDirectly(const Method& target, Inputs arguments) {
  finishCall(make(op::Call{&target, callResult_}, arguments, stateInCall()), target);
}

// `shape` is a method with the descriptor of the one that will run.
void Builder::finishCall(Node* call, const Method& shape) {
  inquiry_.mention(*shape.holder);
  if (call->kind == Kind::kReference)
    call->type = inquiry_.declaredType(returnType(shape.descriptor()), *shape.holder);
  for (Node*& argument : call->inputs) argument = escaping(argument);
  reducer_.add(call);
  catchAfterCall();
  pushResult(call);
}

// A method handle's call site may drop the result of its target.
void Builder::pushResult(Node* result) {
  if (callResult_ != Kind::kVoid) push(result);
}

}  // namespace breve::jit
