#include "vm/debugging/relinking.h"

#include <algorithm>

#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/execution/overrides.h"
#include "vm/methods/method_body.h"

namespace breve {
namespace {

class Relinker {
 public:
  explicit Relinker(std::span<Method* const> changed) : changed_(changed) {}

  void relink(Class& owner) const {
    if (owner.file == nullptr || owner.resolved == nullptr) return;
    forgetResolutions(owner);
    owner.forEachMethod([&](Method& method) {
      // Which of them are overridden is no longer known.
      if (hasChangedSignature(method)) method.overriding = kIsOverridden;
      if (method.body == nullptr) return;
      for (CallSite& site : method.body->sites.get()) relink(method, site);
    });
  }

 private:
  bool hasChangedSignature(const Method& method) const {
    return std::ranges::any_of(changed_, [&](const Method* each) {
      return each->key == method.key && each->name() == method.name() &&
             each->descriptor() == method.descriptor();
    });
  }

  void forgetResolutions(const Class& owner) const {
    for (uint32_t i = 1; i < owner.file->poolSize(); ++i) {
      const auto index = static_cast<PoolIndex>(i);
      const ConstantTag tag = owner.file->tag(index);
      if (tag != ConstantTag::kMethod && tag != ConstantTag::kInterfaceMethod) continue;
      const Method* method = resolvedEntry<Method>(owner, index);
      if (method != nullptr && hasChangedSignature(*method)) owner.resolved.get()[i] = nullptr;
    }
  }

  // A site never loses its target, as code that has seen one does not look again.
  void relink(const Method& caller, CallSite& site) const {
    if (site.target == nullptr || site.appendix != nullptr || !hasChangedSignature(*site.target))
      return;
    const Instruction invoke = caller.body->instructionAt(site.bci);
    if (invoke.opcode() == Opcode::kInvokedynamic) return;
    Method& former = *site.target;
    const Class& source = caller.source();
    const Class* named = resolvedEntry<Class>(source, source.file->memberClass(invoke.poolIndex()));
    const bool isSpecial = invoke.opcode() == Opcode::kInvokespecial;
    if (named != nullptr && isSpecial && named != caller.holder && !named->isInterface() &&
        !former.isConstructor())
      named = caller.holder->superclass;
    Method* found =
        named == nullptr ? nullptr : lookUpMethod(*named, former.name(), former.descriptor());
    const bool fits = found != nullptr && found->flags.isStatic() == former.flags.isStatic() &&
                      (!found->flags.isStatic() || found->holder->isInitialized()) &&
                      (!found->isConstructor() || found->holder == named);
    Method& target = fits ? *found : former;
    retarget(site, target, !isSpecial && target.isVirtual());
  }

  std::span<Method* const> changed_;
};

}  // namespace

void relink(Class& type, std::span<Method* const> changed) {
  rebuildDispatchTables(type, changed);
  const Relinker relinker(changed);
  const auto visit = [&](Class& owner) { relinker.relink(owner); };
  forEachClass(visit);
  forEachLaterVersion(visit);
}

}  // namespace breve
