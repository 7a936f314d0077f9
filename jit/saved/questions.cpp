// The answers that this run gives. Both the optimizer and the check of saved code ask here.
#include "jit/saved/transcript.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/invoke/linkage.h"
#include "vm/methods/method_body.h"
#include "vm/objects/boxes.h"

namespace breve::jit {
namespace {

std::optional<Answer> classOrNothing(const Class* type) {
  return type == nullptr ? std::nullopt : std::optional(Answer{type});
}

Answer objectAt(const Reference* place) {
  return {.object = place == nullptr ? nullptr : loadAt<Object*>(place, std::memory_order_acquire),
          .place = place};
}

std::optional<Answer> poolEntry(const Class& holder, PoolIndex index) {
  const void* entry = holder.isLinked() ? resolvedEntry<void>(holder, index) : nullptr;
  if (entry == nullptr) return std::nullopt;
  switch (holder.file->tag(index)) {
    case ConstantTag::kClass: return Answer{static_cast<const Class*>(entry)};
    case ConstantTag::kField: return Answer{.field = static_cast<const Field*>(entry)};
    default: return objectAt(static_cast<const Reference*>(entry));
  }
}

std::optional<Answer> ofCallSite(const Question& question) {
  const MethodBody* body = question.type->methods[question.first].body.acquire();
  if (body == nullptr) return std::nullopt;
  const CallSite& site = body->siteAt(static_cast<uint32_t>(question.second));
  Method* target = site.target.acquire();
  if (target == nullptr) return std::nullopt;
  if (question.query == Query::kCallTarget)
    return Answer{.method = target, .bits = static_cast<uint64_t>(site.dispatch)};
  if (question.query == Query::kRequiredInterface) return Answer{site.requiredInterface};
  if (question.query == Query::kAppendix) return objectAt(site.appendix);
  const InlineCache* cache = site.cache.acquire();
  if (cache == nullptr) return std::nullopt;
  const auto isWanted = [&](const Class* seen) {
    return seen != nullptr && seen->identity.hash() == question.third;
  };
  for (const std::atomic<CacheEntry>& entry : cache->entries) {
    if (const Class* seen = entry.load(std::memory_order_acquire).receiver; isWanted(seen))
      return Answer{seen};
  }
  for (const Near<Class>& sample : cache->sampledClasses()) {
    if (const Class* seen = sample.acquire(); isWanted(seen)) return Answer{seen};
  }
  return std::nullopt;
}

Answer valueAt(const Question& question) {
  const auto type = static_cast<BasicType>(question.second);
  Object* base = question.object != nullptr ? question.object : question.type->mirror.get();
  const void* place = base->addressOf(question.first);
  const Slot value = loadValue(place, type, true);
  if (type != BasicType::kReference)
    return {.bits = slotCount(kindOf(type)) == 2 ? value.bits : value.as<uint32_t>()};
  return {.object = value.as<Object*>(),
          .place = question.third != 0 ? static_cast<const Reference*>(place) : nullptr};
}

}  // namespace

std::optional<Answer> answer(const Question& question) {
  const NoSafepoint noSafepoint;
  const Class* type = question.type;
  switch (question.query) {
    case Query::kEnd: return std::nullopt;
    case Query::kNamedClass:
      return classOrNothing(
          (type == nullptr ? Loader::boot() : *type->loader).findLoaded(question.name));
    case Query::kArrayClass: return classOrNothing(type->arrayClass.acquire());
    case Query::kPrimitiveClass:
      return Answer{&primitiveClass(static_cast<BasicType>(question.first))};
    case Query::kIsInitialized:
      return type->isInitialized() ? std::optional(Answer{}) : std::nullopt;
    case Query::kPoolEntry: return poolEntry(*type, static_cast<PoolIndex>(question.first));
    case Query::kCallTarget:
    case Query::kRequiredInterface:
    case Query::kAppendix:
    case Query::kReceiver: return ofCallSite(question);
    case Query::kValueAt: return valueAt(question);
    case Query::kHandleTarget: return Answer{.method = &targetOfHandle(question.object)};
    case Query::kMemberTarget: return Answer{.method = &targetOfMember(question.object)};
  }
}

std::optional<size_t> indexInClass(const Method& method) {
  const std::span<const Method> methods = method.holder->methods;
  const bool isListed = &method >= methods.data() && &method < methods.data() + methods.size();
  return isListed ? std::optional<size_t>(&method - methods.data()) : std::nullopt;
}

}  // namespace breve::jit
