#include "vm/classes/linking.h"

#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/classes/access.h"
#include "vm/classes/creation.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/failure.h"
#include "vm/classes/recollection.h"
#include "vm/classes/resolution.h"
#include "vm/classes/upcalls.h"
#include "vm/concurrency/stack_check.h"
#include "vm/verifier/verifier.h"

namespace breve {
namespace {

// Answers the verifier by loading classes as the class under test would.
class LoadingHierarchy : public Hierarchy {
 public:
  LoadingHierarchy(Thread& thread, Class& type) : thread_(thread), type_(type) {}

  bool isInterface(std::string_view className) override { return load(className).isInterface(); }

  bool isSubclass(std::string_view className, std::string_view superclassName) override {
    const Class& superclass = load(superclassName);
    return load(className).isSubtypeOf(superclass);
  }

  std::vector<std::string_view> superclassesOf(std::string_view className) override {
    std::vector<std::string_view> names;
    for (const Class* each = load(className).superclass; each != nullptr; each = each->superclass) {
      names.push_back(each->name);
    }
    return names;
  }

  bool isForeignProtected(std::string_view className, const NameAndType& member) override {
    const Class& type = load(className);
    const Member* found =
        member.descriptor[0] == '('
            ? static_cast<Member*>(lookUpMethod(type, member.name, member.descriptor))
            : lookUpField(type, member.name, member.descriptor);
    return found != nullptr && found->flags.isProtected() &&
           !inSamePackage(type_, *found->holder.get());
  }

 private:
  Class& load(std::string_view name) {
    return name == type_.file->name() ? type_ : loadClass(thread_, *type_.loader, name);
  }

  Thread& thread_;
  Class& type_;
};

// A failure is remembered, since each attempt takes memory that the arena cannot give back.
void buildTablesOnce(Class& type) {
  if (type.hasTables) return;
  if (type.brokenConstraint != nullptr)
    throw ClassFileError{"java/lang/LinkageError", type.brokenConstraint.get()};
  try {
    buildDispatchTables(type);
  } catch (const ClassFileError& error) {
    type.brokenConstraint = type.arena->copy(std::string_view(error.message)).data();
    throw;
  }
  type.hasTables = true;
}

void prepare(Thread& thread, Class& type) {
  static constinit Mutex<LockRank::kLinking> mutex;
  {
    const std::lock_guard lock(mutex);
    buildTablesOnce(type);
    prepareConstantPool(type);
  }
  noteOverrides(thread, type);
  markLinked(thread, type);
}

}  // namespace

void verifyVersion(Thread& thread, Class& type, const ClassFile& file) {
  LoadingHierarchy hierarchy(thread, type);
  verify(file, hierarchy);
}

void link(Thread& thread, Class& type) {
  thread.assertMayReachSafepoint();
  if (type.isLinked()) return;
  const Rooted mirror(thread, type.mirror);
  checkStack(thread);
  if (type.superclass != nullptr) link(thread, *type.superclass.get());
  for (Class* interface : type.interfaces) link(thread, *interface);
  try {
    // Verification runs class loaders, so no lock is held, and threads that race each verify.
    if (isVerified(*type.loader) && !type.isReflectionAccessor) {
      LoadingHierarchy hierarchy(thread, type);
      if (recollection != nullptr) {
        recollection->verify(type, hierarchy);
      } else {
        verify(*type.file.get(), hierarchy);
      }
    }
    prepare(thread, type);
  } catch (const ClassFileError& error) {
    raise(thread, error);
  }
}

}  // namespace breve
