// Class loaders, and the loading and creation of classes (JVMS 5.3).
// Names are in internal form: "java/lang/String" or "[I".
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "vm/base/function_ref.h"
#include "vm/model/class.h"

namespace breve {

struct LoaderTables;

class Loader {
 public:
  explicit Loader(Object* javaLoader);
  ~Loader();

  static Loader& boot();
  // The boot loader for null. Made at first use, which is not a safepoint.
  static Loader& of(Object* javaLoader);
  // Null if `of` has not been called for this loader yet, in which case it has loaded no class.
  static Loader* ifMade(Object* javaLoader);

  Object* javaLoader() const;
  bool isBoot() const;
  // Whether this is the boot or the platform loader.
  bool isPrivileged() const;
  // Whether this is the boot, platform or application loader, which are never unloaded.
  bool isPermanent() const;
  // Whether reflection has made this loader to hold a generated accessor.
  bool isForAccessor() const { return role_ == Role::kAccessor; }
  Arena& arena();

  // A class for which this is recorded as an initiating loader, or null. Not a safepoint.
  Class* findLoaded(std::string_view name) const;

  // These two do not read the heap. The boot loader has no class, and most others no name.
  const Class* type() const { return type_; }
  const std::string& name() const { return name_; }
  // As in messages: "'app'" or "a.Plugins @1b6d3586".
  std::string description() const;
  // Whether this loader is `other` or one of its parents.
  bool isAncestorOf(const Loader& other) const;
  // See registry.h.
  LoaderTables& tables() const { return *tables_; }

 private:
  enum class Role : uint8_t { kBoot, kPlatform, kApplication, kAccessor, kCustom };

  static Role roleOf(Object* javaLoader);

  Role role_;
  Handle javaLoader_;
  const Class* type_ = nullptr;
  std::string name_ = "bootstrap";
  std::shared_ptr<LoaderTables> tables_;
};

// Loads Object, Class and the primitive types, and gives them mirrors. The heap and `host` exist.
void loadPrimordialClasses(Thread& thread);

// Throws NoClassDefFoundError, caused by the loader's ClassNotFoundException.
Class& loadClass(Thread& thread, Loader& loader, std::string_view name);
// Like loadClass, but lets the ClassNotFoundException through. Null if the boot loader was asked
// and has no such class, or if another loader answered with null or a class of another name.
Class* tryLoadClass(Thread& thread, Loader& loader, std::string_view name);
// Takes any field descriptor, or "V".
Class& loadType(Thread& thread, Loader& loader, std::string_view descriptor);

// Lets a security manager refuse code of `domain` the use of a class that `loader` gave it.
void checkPackageAccess(Thread& thread, Loader& loader, Handle domain, const Class& type);

struct Definition {
  std::string_view name;  // empty to take the file's
  Bytes bytes;
  Class* prelinked = nullptr;  // what an earlier run made of `bytes`
  std::string_view source;
  Handle protectionDomain;
  // For Lookup.defineClass and defineHiddenClass.
  Class* lookupClass = nullptr;
  Handle classData;
  bool hidden = false;
  bool nestmate = false;
  bool strong = false;
  bool honourHints = false;
  bool isFromImage = false;  // the JDK's, as the boot loader read it
};

// The caller keeps the mirror of a hidden class reachable.
Class& defineClass(Thread& thread, Loader& loader, const Definition& definition);

Class& arrayClassOf(Thread& thread, Class& component);

// Whether the class is never unloaded.
bool isPermanent(const Class& type);
// Whether `type` stays loaded for at least as long as `other` does.
bool outlives(const Class& type, const Class& other);

// Visits all classes but the primitive types. The visitor must not reach a safepoint or load a
// class.
void forEachClass(FunctionRef<void(Class&)> visit);

// The same rules hold for these. See Class::original.
void forEachLaterVersion(FunctionRef<void(Class&)> visit);
void forEachMethodOfAnyVersion(FunctionRef<void(Method&)> visit);

struct ClassCounts {
  uint64_t loaded;
  uint64_t unloaded;
};
ClassCounts classCounts();

}  // namespace breve
