#include "runtime/reflection/nesting.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/reflection/attributes.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classes/source_modifiers.h"
#include "vm/invoke/method_type.h"
#include "vm/library/reflection_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

bool names(const ClassFile& file, PoolIndex index, std::string_view className) {
  return index != PoolIndex::kNone && file.className(index) == className;
}

// Whether following the outer classes of this one never ends, which would send the library's
// getCanonicalName into endless recursion.
bool isNestedInCircle(const ClassFile& file) {
  std::unordered_map<std::string_view, std::string_view> outerOf;
  for (const InnerClassInfo& entry : file.innerClasses()) {
    if (entry.inner == PoolIndex::kNone || entry.outer == PoolIndex::kNone) continue;
    outerOf.emplace(file.className(entry.inner), file.className(entry.outer));
  }
  std::string_view name = file.name();
  for (size_t steps = 0; steps <= outerOf.size(); ++steps) {
    const auto outer = outerOf.find(name);
    if (outer == outerOf.end()) return false;
    name = outer->second;
  }
  return true;
}

bool declaresMember(Thread& thread, Class& outer, const Class& inner) {
  if (outer.file == nullptr) return false;
  return std::ranges::any_of(outer.file->innerClasses(), [&](const InnerClassInfo& entry) {
    return names(*outer.file, entry.outer, outer.file->name()) &&
           names(*outer.file, entry.inner, inner.name) &&
           &loadClassAt(thread, outer, entry.inner) == &inner;
  });
}

// Nothing if the class lacks the attribute.
std::optional<std::vector<Class*>> loadListed(Thread& thread, Class& owner,
                                              std::string_view attribute) {
  if (owner.file == nullptr) return std::nullopt;
  const auto listed = owner.file->listAttribute(owner.file->attributes(), attribute);
  if (!listed) return std::nullopt;
  std::vector<Class*> loaded;
  for (const PoolIndex index : *listed) {
    try {
      Class& type = loadClassAt(thread, owner, index);
      if (!type.isArray()) loaded.push_back(&type);
    } catch (const PendingException&) {
      if (library::virtualMachineError.isInstance(thread.pendingException)) throw;
      takeException(thread);
    }
  }
  return loaded;
}

}  // namespace

Object* declaringClass(Thread& thread, Class& type) {
  const std::optional<InnerClassInfo> entry = ownInnerClassEntry(type);
  if (!entry || entry->outer == PoolIndex::kNone) return nullptr;
  if (!type.loader->isPrivileged() && isNestedInCircle(*type.file)) return nullptr;
  Class& outer = loadClassAt(thread, type, entry->outer);
  if (!declaresMember(thread, outer, type)) {
    raise(thread, library::incompatibleClassChangeError,
          fmt::format("{} and {} disagree on InnerClasses attribute", outer.externalName(),
                      type.externalName()));
  }
  return outer.mirror;
}

Array* declaredClasses(Thread& thread, Class& type) {
  std::vector<Class*> members;
  if (type.file != nullptr) {
    for (const InnerClassInfo& entry : type.file->innerClasses()) {
      if (entry.inner != PoolIndex::kNone && names(*type.file, entry.outer, type.file->name())) {
        members.push_back(&loadClassAt(thread, type, entry.inner));
      }
    }
  }
  return newMirrorArray(thread, members);
}

Object* simpleBinaryName(Thread& thread, Class& type) {
  const std::optional<InnerClassInfo> entry = ownInnerClassEntry(type);
  if (!entry || entry->simpleName == PoolIndex::kNone) return nullptr;
  return internString(thread, type.file->utf8(entry->simpleName));
}

Array* enclosingMethod(Thread& thread, Class& type) {
  if (type.file == nullptr) return nullptr;
  const std::optional<EnclosingMethodInfo> enclosing = type.file->enclosingMethod();
  if (!enclosing) return nullptr;
  const Class& holder = loadClassAt(thread, type, enclosing->enclosingClass);
  Rooted name(thread);
  Rooted descriptor(thread);
  if (enclosing->nameAndType != PoolIndex::kNone) {
    const NameAndType method = type.file->nameAndType(enclosing->nameAndType);
    name.set(newString(thread, method.name));
    descriptor.set(newString(thread, method.descriptor));
  }
  Array* result = library::object.newArray(thread, 3);
  result->put(0, holder.mirror);
  result->put(1, name.get());
  result->put(2, descriptor.get());
  return result;
}

Array* nestMembers(Thread& thread, Class& type) {
  Class& host = nestHostOf(thread, type);
  std::vector<Class*> members{&host};
  if (const auto listed = loadListed(thread, host, "NestMembers")) {
    for (Class* member : *listed) {
      if (&nestHostOf(thread, *member) == &host) members.push_back(member);
    }
  }
  return newMirrorArray(thread, members);
}

Array* permittedSubclasses(Thread& thread, Class& type) {
  const auto permitted = loadListed(thread, type, "PermittedSubclasses");
  return permitted ? newMirrorArray(thread, *permitted) : nullptr;
}

}  // namespace breve::runtime
