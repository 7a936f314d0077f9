#include "vm/debugging/redefinition.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <vector>

#include "vm/base/arena.h"
#include "vm/classes/creation.h"
#include "vm/classes/kept_objects.h"
#include "vm/classfile/comparison.h"
#include "vm/debugging/method_watches.h"
#include "vm/debugging/relinking.h"
#include "vm/debugging/versions.h"
#include "vm/library/agent_names.h"
#include "vm/library/known_methods.h"
#include "vm/methods/method_body.h"
#include "vm/threads/rooted_list.h"

namespace breve {
namespace {

using enum RefusedVersion::Reason;

constinit Mutex<LockRank::kRedefinition> installing;

AccessFlags declaredFlags(const Method& canonical) { return canonical.current().info->flags; }

bool hasSameCode(const Method& former, const Method& later) {
  return FileComparison(*former.source().file, *later.source().file)
      .haveSameCode(*former.info, *later.info);
}

// How one version's methods take the place of the present ones.
class Succession {
 public:
  // Changes nothing that the program can see. Throws RefusedVersion.
  Succession(Thread& thread, Class& version, MethodChanges allowed)
      : type_(version.self()),
        version_(version),
        mayReshape_(allowed == MethodChanges::kAny && type_.superclass != nullptr) {
    for (Method& method : version.methods) method.counterpart = &findCanonical(method);
    type_.forEachMethod([&](Method& canonical) {
      const Method* later = version.findMethod(canonical.signature());
      if (canonical.isRemoved || (later != nullptr && later->counterpart == &canonical)) return;
      if (!mayReshape_) throw RefusedVersion{kRemovesMethod};
      removed_.push_back(&canonical);
    });
    // A removed method stays callable, so its last version stays too.
    const auto isInLaterVersion = [](const Method* method) {
      return method->counterpart != nullptr;
    };
    if (const auto last = std::ranges::find_if(removed_, isInLaterVersion); last != removed_.end())
      keepWithClass(thread, type_, Rooted(thread, (*last)->current().source().mirror));
    ClassHistory& history = historyOf(type_);
    if (history.newestMirror == nullptr) history.newestMirror = keepWithClass(thread, type_, {});
  }

  const Class& type() const { return type_; }

  // Returns whether any code at all may have relied on what has changed.
  bool install() {
    assertWorldStopped();
    bool changesKnownMethod = false;
    for (Method& method : version_.methods)
      changesKnownMethod |= replace(method.canonical(), method);
    if (changesKnownMethod) hasChangedKnownMethod = true;
    type_.history->newestVersion = &version_;
    storeAt<Object*>(const_cast<Reference*>(type_.history->newestMirror.get()), version_.mirror);
    for (Method* method : removed_) method->isRemoved = true;
    for (Method* method : added_) method->isRemoved = false;
    markObsolete(type_);
    forEachLaterVersion([&](Class& other) {
      if (other.original == &type_) markObsolete(other);
    });
    std::vector<Method*> changed = added_;
    changed.insert(changed.end(), removed_.begin(), removed_.end());
    if (!changed.empty()) relink(type_, changed);
    return changesKnownMethod || !changed.empty();
  }

 private:
  Method& findCanonical(const Method& method) {
    Method* present = type_.findMethod(method.signature());
    if (present != nullptr && declaredFlags(*present).bits == method.info->flags.bits)
      return *present;
    if (!mayReshape_)
      throw RefusedVersion{present != nullptr ? kOtherMethodModifiers : kAddsMethod};
    requireNoFinalOverridden(method);
    Method* former = nullptr;
    type_.forEachMethod([&](Method& other) {
      if (other.isRemoved && other.name() == method.name() &&
          other.descriptor() == method.descriptor() && other.flags.bits == method.flags.bits)
        former = &other;
    });
    return *added_.emplace_back(former != nullptr ? former : &addRemoved(method));
  }

  void requireNoFinalOverridden(const Method& method) const {
    for (const Class* ancestor = type_.superclass; ancestor != nullptr;
         ancestor = ancestor->superclass) {
      const Method* inherited = ancestor->findMethod(method.signature());
      if (inherited != nullptr && method.isVirtual() && inherited->isVirtual() &&
          inherited->flags.isFinal())
        throw RefusedVersion{kUnverifiable};
    }
  }

  // It counts as removed until a version that has it is installed.
  Method& addRemoved(const Method& model) const {
    Arena& arena = *type_.arena;
    AddedMethod& added = *arena.make<AddedMethod>();
    Method& method = added.method;
    method.identify(type_, arena.copy(model.name()), arena.copy(model.descriptor()));
    method.flags = model.flags;
    method.kind = model.kind;
    method.readDescriptor();
    method.isRemoved = true;
    ClassHistory& history = historyOf(type_);
    added.next = history.addedMethods;
    history.addedMethods.release(&added);
    return method;
  }

  // Returns whether compilers have had their own idea of the method, which is now wrong.
  static bool replace(Method& canonical, Method& later) {
    if (canonical.kind == MethodKind::kNative && canonical.info != nullptr)
      return false;  // it keeps its binding
    const bool wasKnown = canonical.known != KnownMethod::kNone;
    if (wasKnown && !hasSameCode(canonical.current(), later)) canonical.known = KnownMethod::kNone;
    later.known = canonical.known;
    later.flags = canonical.flags;
    later.slot = canonical.slot;
    if (MethodBody* body = canonical.body) body->isPlain = false;
    canonical.counterpart = &later;
    canonical.entry = interpreterEntry;
    return wasKnown && canonical.known == KnownMethod::kNone;
  }

  static void markObsolete(const Class& version) {
    for (Method& method : version.methods) {
      // A native method is not replaced, and another thread's version may not be installed yet.
      if (method.isObsolete ||
          (method.version != nullptr &&
           (method.counterpart == nullptr || method.counterpart->counterpart == nullptr)))
        continue;
      method.isObsolete = method.canonical().isRemoved ||
                          (method.isSuperseded() && !hasSameCode(method, method.current()));
    }
  }

  Class& type_;
  Class& version_;
  bool mayReshape_;
  std::vector<Method*> added_;
  std::vector<Method*> removed_;
};

// The library keeps what reflection has found of a class and its supertypes until this changes.
void countRedefinitions(const std::unordered_set<const Class*>& redefined) {
  forEachClass([&](const Class& type) {
    if (std::ranges::none_of(redefined, [&](const Class* each) { return type.isSubtypeOf(*each); }))
      return;
    Object* mirror = type.mirror;
    library::agents::redefinitionCount.set(mirror,
                                           library::agents::redefinitionCount.get(mirror) + 1);
  });
}

bool changesNothing(const NewVersion& wanted) {
  return std::ranges::equal(wanted.bytes, wanted.type->newestVersion().file->bytes()) &&
         std::ranges::equal(wanted.untransformed.empty() ? wanted.bytes : wanted.untransformed,
                            untransformedBytes(*wanted.type));
}

}  // namespace

bool isModifiable(const Class& type) {
  return type.file != nullptr && !type.isHidden && !type.isLaterVersion();
}

Bytes untransformedBytes(const Class& type) {
  const Class& newest = type.newestVersion();
  const bool isTransformed = newest.history != nullptr && !newest.history->untransformed.empty();
  return isTransformed ? newest.history->untransformed : newest.file->bytes();
}

void redefineClasses(Thread& thread, std::span<const NewVersion> versions, MethodChanges allowed) {
  RootedList mirrors(thread);
  std::vector<Class*> made;
  std::unordered_set<const Class*> redefined;
  // If a class is named twice, the last version counts.
  std::unordered_set<const Class*> named;
  for (const NewVersion& wanted : std::views::reverse(versions)) {
    if (!named.insert(wanted.type).second || changesNothing(wanted)) continue;
    mirrors.add(made.emplace_back(&makeVersion(thread, wanted))->mirror);
    redefined.insert(wanted.type);
  }
  if (made.empty()) return;
  const SafepointLock lock(thread, installing);
  std::vector<Succession> successions;
  successions.reserve(made.size());
  for (Class* version : made) successions.emplace_back(thread, *version, allowed);
  bool affectsAll = false;
  const auto install = [&](const StoppedWorld& /*world*/) {
    for (Succession& succession : successions) affectsAll |= succession.install();
    countRedefinitions(redefined);
  };
  changeMethods(thread, install, [&](const Method& method) {
    return affectsAll || redefined.contains(method.holder);
  });
}

}  // namespace breve
