// The supertypes of a new class: loading them, checking them (JVMS 5.3.5), and indexing them for
// subtype tests.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "vm/base/arena.h"
#include "vm/classes/access.h"
#include "vm/classes/creation.h"
#include "vm/classfile/versions.h"
#include "vm/library/loading_names.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

// An interface table may grow to this many times its least size to be free of collisions.
constexpr size_t kMostTableGrowth = 4;
// The multiplier of interface hashes. It is odd, so interfaces that are loaded together differ in
// their low bits, and do not form a cluster.
constexpr uint32_t kInterfaceHashStep = 0x9e3779b1;

// Marks a class whose supertypes this thread is loading.
class Derivation {
 public:
  explicit Derivation(const Class& type) : type_(type), outer_(std::exchange(innermost, this)) {}
  Derivation(const Derivation&) = delete;
  Derivation& operator=(const Derivation&) = delete;
  ~Derivation() { innermost = outer_; }

  bool isCircular() const {
    for (const Derivation* other = outer_; other != nullptr; other = other->outer_) {
      if (other->type_.loader == type_.loader && other->type_.name == type_.name) return true;
    }
    return false;
  }

 private:
  static inline thread_local const Derivation* innermost = nullptr;

  const Class& type_;
  const Derivation* outer_;
};

bool permits(const Class& supertype, const Class& type) {
  const ClassFile& file = *supertype.file.get();
  if (file.majorVersion() < kJava17) return true;
  const auto permitted = file.listAttribute(file.attributes(), "PermittedSubclasses");
  if (!permitted) return true;
  if (&supertype.module() != &type.module()) return false;
  if (!type.flags.isPublic() && !inSamePackage(type, supertype)) return false;
  return std::ranges::any_of(*permitted,
                             [&](PoolIndex entry) { return file.className(entry) == type.name; });
}

[[noreturn]] void refuse(Thread& thread, fmt::format_string<std::string, std::string> message,
                         const Class& type, const Class& supertype) {
  raise(thread, library::incompatibleClassChangeError,
        fmt::format(message, type.externalName(), supertype.externalName()));
}

void checkSupertypeAccess(Thread& thread, const Class& type, const Class& supertype) {
  if (canAccess(type, supertype)) return;
  const std::string_view role = supertype.isInterface()        ? "superinterface"
                                : supertype.flags.isAbstract() ? "abstract superclass"
                                                               : "superclass";
  raise(
      thread, library::illegalAccessError,
      supertype.flags.isPublic()
          ? fmt::format("{} check failed: {}", supertype.isInterface() ? role : "superclass access",
                        describeModuleRefusal(type, supertype))
          : fmt::format("class {} cannot access its {} {} ({})", type.externalName(), role,
                        supertype.externalName(), describePlaces(type, supertype)));
}

void checkSuperclass(Thread& thread, const Class& type, const Class& superclass) {
  if (superclass.isInterface())
    refuse(thread, "class {} has interface {} as super class", type, superclass);
  if (superclass.flags.isFinal())
    refuse(thread, "class {} cannot inherit from final class {}", type, superclass);
  if (!permits(superclass, type))
    refuse(thread, "class {} cannot inherit from sealed class {}", type, superclass);
  checkSupertypeAccess(thread, type, superclass);
}

void checkInterface(Thread& thread, const Class& type, const Class& interface) {
  if (!interface.isInterface()) {
    refuse(thread, "class {} can not implement {}, because it is not an interface", type,
           interface);
  }
  if (!permits(interface, type)) {
    if (type.isInterface())
      refuse(thread, "class {} cannot extend sealed interface {}", type, interface);
    refuse(thread, "class {} cannot implement sealed interface {}", type, interface);
  }
  checkSupertypeAccess(thread, type, interface);
}

void fillDisplay(Class& type) {
  if (type.superclass != nullptr) {
    type.display = type.superclass->display;
    type.depth = type.isInterface() ? Class::kDisplaySize
                                    : std::min(type.superclass->depth + 1, Class::kDisplaySize);
  }
  if (type.depth < Class::kDisplaySize) type.display[type.depth] = &type;
}

std::vector<Class*> allInterfaces(Class& type) {
  std::vector<Class*> all;
  const auto add = [&](Class& interface) { all.push_back(&interface); };
  if (type.isInterface()) add(type);
  if (type.superclass != nullptr) type.superclass->forEachInterface(add);
  for (const Class* direct : type.interfaces) direct->forEachInterface(add);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

bool collide(std::span<Class* const> interfaces, size_t tableSize) {
  std::vector<bool> taken(tableSize);
  for (const Class* interface : interfaces) {
    const size_t home = interface->interfaceHash & (tableSize - 1);
    if (taken[home]) return true;
    taken[home] = true;
  }
  return false;
}

void buildInterfaceTable(Class& type) {
  const std::vector<Class*> interfaces = allInterfaces(type);
  const size_t leastSize = std::bit_ceil(interfaces.size() + (interfaces.size() / 3) + 1);
  size_t size = leastSize;
  while (size <= leastSize * kMostTableGrowth && collide(interfaces, size)) size *= 2;
  if (size > leastSize * kMostTableGrowth) size = 2 * leastSize;

  const std::span table = type.arena->makeArray<InterfaceEntry>(size);
  type.interfaceTable = table.data();
  type.interfaceMask = static_cast<uint32_t>(size - 1);
  for (Class* interface : interfaces) {
    uint32_t probe = interface->interfaceHash;
    while (table[probe & type.interfaceMask].interface != nullptr) ++probe;
    table[probe & type.interfaceMask].interface = interface;
  }
}

}  // namespace

bool isReflectionAccessor(const Class& type) {
  if (!type.superclass->isReflectionAccessor)
    return type.name == library::loading::kAccessorBase && type.loader->isBoot();
  if (type.loader->isBoot()) return true;
  const Class& loaderClass = *type.loader->javaLoader()->type.get();
  return loaderClass.name == library::loading::kAccessorLoader && loaderClass.loader->isBoot();
}

void resolveSupertypes(Thread& thread, Class& type, Handle protectionDomain) {
  const ClassFile& file = *type.file.get();
  if (file.superclass() == PoolIndex::kNone) return;
  const Derivation derivation(type);
  if (derivation.isCircular()) raise(thread, library::classCircularityError, type.name);
  const auto load = [&](PoolIndex entry) {
    if (file.className(entry) == type.name)
      raise(thread, library::classCircularityError, type.name);
    Class& supertype = loadClass(thread, *type.loader, file.className(entry));
    checkPackageAccess(thread, *type.loader, protectionDomain, supertype);
    return &supertype;
  };

  type.interfaces = type.arena->makeArray<Near<Class>>(file.interfaces().size());
  std::ranges::transform(file.interfaces(), type.interfaces.begin(), load);
  type.superclass = load(file.superclass());
  type.isReflectionAccessor = isReflectionAccessor(type);

  checkSuperclass(thread, type, *type.superclass.get());
  for (const Class* interface : type.interfaces) checkInterface(thread, type, *interface);
}

int32_t takeInterfaceNumber() {
  static constinit std::atomic<int32_t> next = 0;
  return next++;
}

Digest identityOf(const Class& type) {
  Digest identity = type.content;
  if (type.superclass != nullptr) identity = identity.then(type.superclass->identity);
  for (const Class* interface : type.interfaces) identity = identity.then(interface->identity);
  return identity;
}

void indexSupertypes(Class& type, int32_t interfaceNumber) {
  fillDisplay(type);
  type.interfaceHash = static_cast<uint32_t>(interfaceNumber) * kInterfaceHashStep;
  type.addsInterfaces = type.superclass == nullptr || type.isInterface() ||
                        std::ranges::any_of(type.interfaces, [&](const Class* direct) {
                          return type.superclass->findInterface(*direct) == nullptr;
                        });
  if (type.addsInterfaces) {
    buildInterfaceTable(type);
  } else {
    // Shares the superclass's table. Linking copies it if this class selects other methods.
    type.interfaceTable = type.superclass->interfaceTable.acquire();
    type.interfaceMask = type.superclass->interfaceMask;
  }
}

void checkFinalMethods(Thread& thread, const Class& type) {
  for (const Class* ancestor = type.superclass; ancestor != nullptr;
       ancestor = ancestor->superclass) {
    if (!ancestor->declaresFinalMethods) continue;
    for (const Method& method : type.methods) {
      const Method* inherited = ancestor->findMethod(method.signature());
      if (inherited == nullptr || !inherited->flags.isFinal()) continue;
      if (method.isVirtual() && inherited->isVirtual() && canOverride(type, *inherited)) {
        raise(thread, library::incompatibleClassChangeError,
              fmt::format("class {} overrides final method {}.{}{}", type.externalName(),
                          ancestor->externalName(), method.name(), method.descriptor()));
      }
    }
  }
}

}  // namespace breve
