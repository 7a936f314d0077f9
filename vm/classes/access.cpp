#include "vm/classes/access.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/versions.h"
#include "vm/heap/heap.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

std::string describeModuleAndLoader(const Class& type) {
  const Module& module = type.module();
  std::string place = module.isNamed() ? "module " + module.name : "unnamed module";
  // The JDK's own modules go without their version.
  if (!module.version.empty() && !module.location.starts_with("jrt:/"))
    place += "@" + module.version;
  return fmt::format("{} of loader {}", place, type.loader->description());
}

std::string describeModule(const Module& module) {
  if (module.isNamed()) return "module " + module.name;
  Object* javaModule = module.javaModule.get();
  return fmt::format("unnamed module @{:#x}",
                     javaModule == nullptr ? 0 : tryIdentityHash(*Thread::current(), javaModule));
}

bool listsAsMember(const Class& nestHost, const Class& member) {
  if (nestHost.file == nullptr || nestHost.file->majorVersion() < kJava11) return false;
  const ClassFile& file = *nestHost.file.get();
  const auto members = file.listAttribute(file.attributes(), "NestMembers");
  return members && std::ranges::any_of(*members, [&](PoolIndex entry) {
           return file.className(entry) == member.name;
         });
}

Class& findNestHost(Thread& thread, Class& type) {
  if (type.file == nullptr || type.file->majorVersion() < kJava11) return type;
  const PoolIndex entry = type.file->indexAttribute(type.file->attributes(), "NestHost");
  if (entry == PoolIndex::kNone) return type;
  try {
    Class& claimed = resolveClass(thread, type, entry);
    return inSamePackage(type, claimed) && listsAsMember(claimed, type) ? claimed : type;
  } catch (const PendingException&) {
    if (library::virtualMachineError.isInstance(thread.pendingException)) throw;
    takeException(thread);
    return type;
  }
}

}  // namespace

bool inSamePackage(const Class& first, const Class& second) {
  return first.loader == second.loader && first.packageName() == second.packageName();
}

bool canAccess(const Class& accessor, const Class& type) {
  const NoSafepoint noSafepoint;
  if (accessor.isReflectionAccessor || type.element().isPrimitive()) return true;
  if (!type.flags.isPublic()) return inSamePackage(accessor, type);
  const Module& from = accessor.module();
  const Module& to = type.module();
  return &from == &to || (canRead(from, to) && isExported(to, type.packageName(), from));
}

void checkClassAccess(Thread& thread, const Class& accessor, const Class& type) {
  if (canAccess(accessor, type)) return;
  const Class& element = type.element();
  raise(thread, library::illegalAccessError,
        element.flags.isPublic()
            ? describeModuleRefusal(accessor, element)
            : fmt::format("failed to access class {} from class {} ({})", element.externalName(),
                          accessor.externalName(), describePlaces(element, accessor)));
}

bool canAccess(Thread& thread, Class& accessor, const Class& referenced, const Member& member) {
  Class& holder = *member.holder.get();
  if (member.flags.isPublic() || &accessor == &holder || accessor.isReflectionAccessor) return true;
  if (member.flags.isPrivate()) return &nestHostOf(thread, accessor) == &nestHostOf(thread, holder);
  if (inSamePackage(accessor, holder)) return true;
  if (!member.flags.isProtected() || !accessor.isSubtypeOf(holder)) return false;
  return member.flags.isStatic() || accessor.isSubtypeOf(referenced) ||
         referenced.isSubtypeOf(accessor);
}

Class& nestHostOf(Thread& thread, Class& type) {
  Class* known = type.nestHost.acquire();
  return known != nullptr ? *known : *type.nestHost.publishOnce(&findNestHost(thread, type));
}

std::string describePlace(const Class& type) {
  return fmt::format("{} is in {}", type.externalName(), describeModuleAndLoader(type));
}

std::string describePlaces(const Class& first, const Class& second) {
  if (&first.module() != &second.module())
    return describePlace(first) + "; " + describePlace(second);
  return fmt::format("{} and {} are in {}", first.externalName(), second.externalName(),
                     describeModuleAndLoader(first));
}

std::string describeModuleRefusal(const Class& accessor, const Class& type) {
  const std::string from = describeModule(accessor.module());
  const std::string to = describeModule(type.module());
  const std::string reason =
      canRead(accessor.module(), type.module())
          ? fmt::format("{} does not export {} to {}", to, dottedName(type.packageName()), from)
          : fmt::format("{} does not read {}", from, to);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}",
                     accessor.externalName(), from, type.externalName(), to, reason);
}

Object* newClassCast(Thread& thread, const Class& actual, const Class& wanted) {
  return newThrowable(thread, library::classCastException,
                      fmt::format("class {} cannot be cast to class {} ({})", actual.externalName(),
                                  wanted.externalName(), describePlaces(actual, wanted)));
}

}  // namespace breve
