// Building vtables and interface tables: JVMS 5.4.5 and 5.4.6, worked out ahead of the calls.
//
// A vtable holds only methods that classes declare. A method that a class merely inherits from an
// interface is always called through that interface's table. An interface's own `vtable` lists
// its methods by slot.
#include <algorithm>
#include <utility>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/access.h"
#include "vm/classes/constraints.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"

namespace breve {
namespace {

using MethodTable = std::vector<Near<Method>>;

std::span<const Near<Method>> vtableOf(const Class& type) {
  return {type.vtable.get(), type.vtableLength};
}

// Copies `table` into the class's arena, or shares `inherited` if that has the same methods.
Near<Method>* store(const Class& type, const MethodTable& table,
                    std::span<Near<Method>> inherited) {
  if (std::ranges::equal(table, inherited, {}, &Near<Method>::get, &Near<Method>::get))
    return inherited.data();
  return type.arena->copy<Near<Method>>(table).data();
}

void constrain(const Method& implementation, const Method& declaration) {
  if (auto violation = imposeConstraints(*implementation.holder.get(), declaration,
                                         "selecting overriding method")) {
    throw ClassFileError{"java/lang/LinkageError", std::move(*violation)};
  }
}

// The methods that `method` overrides, nearest first: directly, or through one that it overrides.
void findOverridden(const Method& method, std::vector<const Method*>& overridden) {
  overridden.clear();
  const Signature signature = method.signature();
  for (const Class* ancestor = method.holder->superclass; ancestor != nullptr;
       ancestor = ancestor->superclass) {
    const Method* candidate = ancestor->findMethod(signature);
    if (candidate == nullptr || candidate->slot == Method::kNoSlot) continue;
    const auto reaches = [&](const Method* below) {
      return canOverride(*below->holder.get(), *candidate);
    };
    if (reaches(&method) || std::ranges::any_of(overridden, reaches))
      overridden.push_back(candidate);
  }
}

// Whether every later override of `inherited` would override `method` too.
bool canShareSlot(const Method& method, const Method& inherited) {
  return !method.flags.isPackagePrivate() ||
         (inherited.flags.isPackagePrivate() &&
          inSamePackage(*method.holder.get(), *inherited.holder.get()));
}

void buildVtable(Class& type) {
  const bool extends = type.superclass != nullptr && !type.isInterface();
  const std::span inherited =
      extends ? std::span(type.superclass->vtable.get(), type.superclass->vtableLength)
              : std::span<Near<Method>>();
  MethodTable table(inherited.begin(), inherited.end());
  std::vector<const Method*> overridden;
  for (Method& method : type.methods) {
    if (!method.isVirtual()) continue;
    if (extends) findOverridden(method, overridden);
    for (const Method* old : overridden) {
      if (table[old->slot] == &method) continue;
      constrain(method, *table[old->slot].get());
      table[old->slot] = &method;
    }
    if (!overridden.empty() && canShareSlot(method, *overridden.front())) {
      method.slot = overridden.front()->slot;
    } else if (!method.flags.isFinal() && !type.flags.isFinal()) {
      method.slot = static_cast<int32_t>(table.size());
      table.emplace_back(&method);
    }
  }
  type.vtable = store(type, table, inherited);
  type.vtableLength = static_cast<uint32_t>(table.size());
}

// A method that takes the arguments of `model`, and throws when it is called.
Method* makeUncallable(const Class& type, const Method& model, MethodKind kind) {
  auto* method = type.arena->make<Method>();
  static_cast<Member&>(*method) = model;
  method->info = nullptr;
  method->flags = {AccessFlags::kPublic | AccessFlags::kAbstract | AccessFlags::kSynthetic};
  method->argumentSlots = model.argumentSlots;
  method->result = model.result;
  method->kind = kind;
  return method;
}

// `inherited` is the method that the superclass selects, or null if the superclass does not
// implement the interface.
Method* selectImplementation(const Class& type, const Method& declaration, Method* inherited) {
  const Signature signature = declaration.signature();
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->superclass) {
    Method* own = ancestor->findMethod(signature);
    if (own != nullptr && own->isVirtual()) {
      return own->flags.isPublic() ? own : makeUncallable(type, *own, MethodKind::kNotPublic);
    }
    if (inherited == nullptr) continue;
    if (!type.addsInterfaces || !inherited->holder->isInterface()) return inherited;
    break;
  }
  const InterfaceMethods found = maximallySpecific(type, signature);
  return found.conflict() ? makeUncallable(type, declaration, MethodKind::kConflictingDefaults)
                          : found.best();
}

Near<Method>* implement(const Class& type, const Class& interface, MethodTable& table) {
  std::span<Near<Method>> inherited;
  if (const InterfaceEntry* entry = type.superclass->findInterface(interface)) {
    inherited = {entry->methods.get(), interface.vtableLength};
  }
  table.clear();
  for (Method* declaration : vtableOf(interface)) {
    Method* before = inherited.empty() ? nullptr : inherited[table.size()].get();
    Method* selected = selectImplementation(type, *declaration, before);
    if (selected == nullptr) selected = declaration;  // which a later version has removed
    if (selected != before && !type.hasRebuiltTables) constrain(*selected, *declaration);
    table.emplace_back(selected);
  }
  return store(type, table, inherited);
}

void buildInterfaceTables(Class& type) {
  bool shared = !type.addsInterfaces;
  const Class& tableOwner = shared ? *type.superclass.get() : type;
  std::span entries(tableOwner.interfaceTable.get(), type.interfaceMask + 1);
  MethodTable scratch;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].interface == nullptr) continue;
    Near<Method>* methods = implement(type, *entries[i].interface.get(), scratch);
    if (methods == entries[i].methods) continue;
    if (std::exchange(shared, false)) entries = type.arena->copy<InterfaceEntry>(entries);
    entries[i].methods = methods;
  }
  type.interfaceTable.release(entries.data());
}

// Gives the added methods slots: that of an overridden method, or else one past the end of each
// subclass's table, so that no other slot changes. Returns the tables' new length, or zero.
uint32_t numberAddedMethods(const Class& type, std::span<Method* const> changed,
                            std::span<Class* const> subtypes) {
  uint32_t end = type.vtableLength;
  for (const Class* subtype : subtypes) {
    if (!type.isInterface()) end = std::max(end, subtype->vtableLength);
  }
  const uint32_t formerEnd = end;
  std::vector<const Method*> overridden;
  for (Method* method : changed) {
    if (method->isRemoved || !method->isVirtual() || method->slot != Method::kNoSlot) continue;
    if (!type.isInterface()) findOverridden(*method, overridden);
    const bool shares = !overridden.empty() && canShareSlot(*method, *overridden.front());
    method->slot = shares ? overridden.front()->slot : static_cast<int32_t>(end++);
  }
  return end == formerEnd ? 0 : end;
}

// Selects anew for each slot that belongs to a method of this signature.
void reselect(const Class& type, const Signature& signature, MethodTable& table) {
  Method* own = type.findMethod(signature);
  const std::span inherited =
      type.isInterface() ? std::span<const Near<Method>>() : vtableOf(*type.superclass);
  for (const Class* ancestor = &type; ancestor != nullptr;
       ancestor = type.isInterface() ? nullptr : ancestor->superclass.get()) {
    ancestor->forEachMethod([&](Method& declared) {
      if (declared.slot == Method::kNoSlot || declared.name() != signature.name ||
          declared.descriptor() != signature.descriptor)
        return;
      if (own != nullptr && own->isVirtual() && canOverride(type, declared)) {
        table[declared.slot] = own;
      } else if (std::cmp_less(declared.slot, inherited.size()) &&
                 (ancestor != &type || declared.isRemoved) &&
                 inherited[declared.slot]->key == declared.key) {
        table[declared.slot] = inherited[declared.slot];
      }
    });
  }
}

size_t superclassCount(const Class* type) {
  size_t count = 0;
  while ((type = type->superclass) != nullptr) ++count;
  return count;
}

}  // namespace

void rebuildDispatchTables(Class& type, std::span<Method* const> changed) {
  assertWorldStopped();
  std::vector<Class*> subtypes;
  forEachClass([&](Class& other) {
    if (other.hasTables && !other.isArray() && other.isSubtypeOf(type)) subtypes.push_back(&other);
  });
  std::ranges::sort(subtypes, {}, superclassCount);
  const uint32_t length = numberAddedMethods(type, changed, subtypes);
  for (Class* subtype : subtypes) {
    subtype->hasRebuiltTables = true;
    if (type.isInterface() && subtype != &type) continue;
    MethodTable table(vtableOf(*subtype).begin(), vtableOf(*subtype).end());
    // No call uses the slots between a table's old end and the new ones.
    if (length != 0) table.resize(length, changed.front());
    for (const Method* method : changed) reselect(*subtype, method->signature(), table);
    subtype->vtable = store(*subtype, table, {subtype->vtable.get(), subtype->vtableLength});
    subtype->vtableLength = static_cast<uint32_t>(table.size());
  }
  for (Class* subtype : subtypes) {
    if (!subtype->isInterface()) buildInterfaceTables(*subtype);
  }
}

void buildDispatchTables(Class& type) {
  const NoSafepoint noSafepoint;
  buildVtable(type);
  if (type.superclass != nullptr && !type.isInterface()) buildInterfaceTables(type);
}

}  // namespace breve
