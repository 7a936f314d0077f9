#include "vm/classes/loader.h"

#include "vm/base/fatal.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/creation.h"
#include "vm/classes/linking.h"
#include "vm/classes/registry.h"
#include "vm/classfile/spelling.h"
#include "vm/heap/collector.h"
#include "vm/heap/global_roots.h"
#include "vm/library/loading_names.h"
#include "vm/model/host.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

constexpr size_t kLongestName = UINT16_MAX;

Loader& enrol(const std::shared_ptr<Loader>& loader) {
  registry().mutex.assertHeld();
  loader->tables().self = loader;
  registry().loaders.push_back(loader);
  return *loader;
}

// The element of the array class of that name. Null if the name is malformed.
Class* findElement(std::string_view arrayName, FunctionRef<Class*(std::string_view)> findClass) {
  const size_t dimensions = arrayName.find_first_not_of('[');
  if (dimensions > kMostArrayDimensions) return nullptr;
  const std::string_view element = arrayName.substr(dimensions);
  if (element.size() == 1) {
    const BasicType type = basicTypeOf(element[0]);
    return type < BasicType::kReference ? &primitiveClass(type) : nullptr;
  }
  if (element[0] != 'L' || element[1] == '[' || element.back() != ';') return nullptr;
  return findClass(element.substr(1, element.size() - 2));
}

// Threads that race may each derive the class. All get the one that is recorded first.
Class* loadBootClass(Thread& thread, std::string_view name) {
  const std::optional<BootClassFile> found = host->findBootClass(thread, name);
  if (!found) return nullptr;
  return &defineBootClass(
      thread,
      {.name = name,
       .bytes = found->prelinked != nullptr ? found->prelinked->file->bytes() : found->bytes,
       .prelinked = found->prelinked,
       .source = found->source,
       .isFromImage = found->isFromImage});
}

// JVMS 5.3.2
Class* askLoader(Thread& thread, Loader& loader, std::string_view name) {
  const Rooted javaLoader(thread, loader.javaLoader());
  collector().collectIfMetadataGrew(thread);
  const LoaderLock lock(thread, loader);
  if (Class* meanwhile = loader.findLoaded(name)) return meanwhile;

  const Rooted binaryName(thread, newString(thread, dottedName(name)));
  const Rooted mirror(
      thread, library::loading::loadClass.callVirtual<Object*>(thread, javaLoader, binaryName));
  if (!mirror) return nullptr;
  Class& type = classOfMirror(mirror.get());
  if (type.name != name || type.isHidden || type.isPrimitive()) return nullptr;
  if (!isPermanent(type) && !type.loader->isAncestorOf(loader)) {
    library::loading::addClass.call(thread, javaLoader, mirror);
  }
  return &recordInitiation(thread, loader, type);
}

// A reflection accessor's loader resolves names as its parent does. The library's loadClass would
// call the parent again even for a name that the parent has resolved before.
Class* loadForAccessor(Thread& thread, Loader& loader, std::string_view name) {
  const Rooted javaLoader(thread, loader.javaLoader());
  Class* type = tryLoadClass(thread, Loader::of(library::loaderParent.get(javaLoader)), name);
  return type == nullptr ? nullptr : &recordInitiation(thread, loader, *type);
}

void* placeOfRecord(Object* javaLoader) {
  return javaLoader->addressOf(library::loading::loaderRecord.offset());
}

}  // namespace

Loader::Role Loader::roleOf(Object* javaLoader) {
  if (javaLoader == nullptr) return Role::kBoot;
  const Class& type = *javaLoader->type.get();
  if (!type.loader->isBoot()) return Role::kCustom;
  if (type.name == library::loading::kPlatformLoader) return Role::kPlatform;
  if (type.name == library::loading::kApplicationLoader) return Role::kApplication;
  return type.name == library::loading::kAccessorLoader ? Role::kAccessor : Role::kCustom;
}

Loader::Loader(Object* javaLoader)
    : role_(roleOf(javaLoader)),
      tables_(makeTallied<LoaderTables>(isForAccessor() ? MetaspaceAccount::kLeastForOneClass
                                                        : MetaspaceAccount::kLeastForLoader)) {
  tables_->unnamedModule.loader = this;
  if (javaLoader == nullptr) return;
  type_ = javaLoader->type;
  name_ = toModifiedUtf8OrEmpty(library::loaderName.get(javaLoader));
  javaLoader_ = newGlobalRoot(javaLoader, isPermanent() ? Strength::kStrong : Strength::kWeak);
  tables_->unnamedModule.javaModule =
      newGlobalRoot(library::loading::loaderUnnamedModule.get(javaLoader), Strength::kWeak);
}

Loader::~Loader() {
  for (const Module& module : tables_->modules) freeGlobalRoot(module.javaModule);
  freeGlobalRoot(tables_->unnamedModule.javaModule);
  freeGlobalRoot(javaLoader_);
}

Loader& Loader::boot() {
  static Loader& instance = *[] {
    const std::lock_guard lock(registry().mutex);
    Loader& loader = enrol(makeTallied<Loader>(nullptr));
    // java.base's classes are loaded long before the library defines the module.
    loader.tables().modules.push_back({.name = "java.base", .loader = &loader});
    return &loader;
  }();
  return instance;
}

Loader* Loader::ifMade(Object* javaLoader) {
  if (javaLoader == nullptr) return &boot();
  return loadAt<Loader*>(placeOfRecord(javaLoader), std::memory_order_acquire);
}

Loader& Loader::of(Object* javaLoader) {
  const NoSafepoint noSafepoint;
  if (Loader* known = ifMade(javaLoader)) return *known;

  const auto fresh = makeTallied<Loader>(javaLoader);
  const std::lock_guard lock(registry().mutex);
  if (Loader* meanwhile = ifMade(javaLoader)) return *meanwhile;
  storeAt<Loader*>(placeOfRecord(javaLoader), &enrol(fresh), std::memory_order_release);
  return *fresh;
}

Object* Loader::javaLoader() const { return javaLoader_.get(); }
bool Loader::isBoot() const { return role_ == Role::kBoot; }
bool Loader::isPrivileged() const { return role_ <= Role::kPlatform; }
bool Loader::isPermanent() const { return role_ <= Role::kApplication; }
Arena& Loader::arena() { return tables_->arena; }

Class* Loader::findLoaded(std::string_view name) const {
  const NoSafepoint noSafepoint;
  if (name.starts_with('[')) {
    Class* type = findElement(name, [&](std::string_view element) { return findLoaded(element); });
    for (size_t i = 0; type != nullptr && name[i] == '['; ++i) type = type->arrayClass.acquire();
    return type;
  }
  const std::lock_guard lock(registry().mutex);
  return tables_->find(name);
}

std::string Loader::description() const {
  if (isBoot()) return "'bootstrap'";
  Object* nameAndId = library::loading::loaderNameAndId.get(javaLoader_);
  return nameAndId != nullptr ? toModifiedUtf8(nameAndId) : javaLoader_->type->externalName();
}

bool Loader::isAncestorOf(const Loader& other) const {
  Object* ancestor = other.javaLoader();
  while (ancestor != nullptr && ancestor != javaLoader())
    ancestor = library::loaderParent.get(ancestor);
  return ancestor == javaLoader();
}

LoaderLock::LoaderLock(Thread& thread, const Loader& loader) {
  if (!loader.isBoot() && library::loading::loaderLockMap.get(loader.javaLoader()) == nullptr) {
    monitor_.emplace(thread, loader.javaLoader());
  }
}

void loadPrimordialClasses(Thread& thread) {
  Class* mirrorClass = tryLoadClass(thread, Loader::boot(), library::mirror.name());
  if (mirrorClass == nullptr) refuseToStart("the class library has no java.lang.Class");
  link(thread, *mirrorClass);
  mirroredClassOffset = library::loading::mirroredClass.offset();
  // java.lang.Class gets its mirror first: the collector follows every mirror to that one.
  createMirror(thread, *mirrorClass);
  for (Class* type : Loader::boot().tables().defined) {
    if (type != mirrorClass) createMirror(thread, *type);
  }
  createPrimitiveClasses(thread);
  link(thread, library::string.load(thread));
}

Class* tryLoadClass(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* known = loader.findLoaded(name)) return known;
  if (name.empty() || name.size() > kLongestName) return nullptr;
  if (name[0] != '[') {
    if (loader.isBoot()) return loadBootClass(thread, name);
    return (loader.isForAccessor() ? loadForAccessor : askLoader)(thread, loader, name);
  }

  Class* type = findElement(
      name, [&](std::string_view element) { return tryLoadClass(thread, loader, element); });
  for (size_t i = 0; type != nullptr && name[i] == '['; ++i) type = &arrayClassOf(thread, *type);
  return type;
}

Class& loadClass(Thread& thread, Loader& loader, std::string_view name) {
  try {
    if (Class* type = tryLoadClass(thread, loader, name)) return *type;
  } catch (const PendingException&) {
    if (!library::classNotFoundException.isInstance(thread.pendingException)) throw;
    const Rooted cause(thread, takeException(thread));
    raise(thread, library::noClassDefFoundError, name, cause);
  }
  raise(thread, library::noClassDefFoundError, name);
}

Class& loadType(Thread& thread, Loader& loader, std::string_view descriptor) {
  if (descriptor[0] == '[') return loadClass(thread, loader, descriptor);
  if (descriptor[0] == 'L')
    return loadClass(thread, loader, descriptor.substr(1, descriptor.size() - 2));
  return primitiveClass(basicTypeOf(descriptor[0]));
}

void checkPackageAccess(Thread& thread, Loader& loader, Handle domain, const Class& type) {
  // The security manager's own code is resolved while it is being asked.
  static thread_local bool asking = false;
  if (!domain || loader.isBoot() || asking || type.element().isPrimitive()) return;
  if (!library::loading::hasSecurityManager()) return;

  const Rooted javaLoader(thread, loader.javaLoader());
  const Rooted mirror(thread, type.element().mirror);
  asking = true;
  guarded(thread,
          [&] { library::loading::checkPackageAccess.call(thread, javaLoader, mirror, domain); });
  asking = false;
  if (thread.pendingException != nullptr) throw PendingException{};
}

bool isPermanent(const Class& type) {
  return type.loader->isPermanent() && type.arena == &type.loader->arena();
}

bool outlives(const Class& type, const Class& other) {
  if (type.arena == other.arena || isPermanent(type)) return true;
  return type.arena == &type.loader->arena() && type.loader->isAncestorOf(*other.loader);
}

}  // namespace breve
