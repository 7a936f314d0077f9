#include "runtime/report/subjects.h"

#include <algorithm>
#include <map>

#include "jit/listing/pattern.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/library/jni_names.h"
#include "vm/library/stack_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

// More than the tools show, as they break ties in favour of the program's own names.
constexpr size_t kMostSuggestions = 40;

void forEachNamedClass(FunctionRef<void(Class&, const std::string&)> visit) {
  forEachClass([&](Class& type) {
    if (type.file != nullptr) visit(type, type.externalName());
  });
}

void forEachNamedMethod(FunctionRef<void(Method&, const jit::MethodName&)> visit) {
  forEachNamedClass([&](Class& type, const std::string& holder) {
    if (type.state == ClassState::kLoaded) return;
    for (Method& method : type.methods) visit(method, {holder, method.name(), method.descriptor()});
  });
}

std::string takeFailure(Thread& thread) {
  Object* failure = takeException(thread);
  return failure->type->externalName() + ": " +
         toModifiedUtf8OrEmpty(library::throwableMessage.get(failure));
}

// "a.B.C" may be a/B/C, a/B$C or a$B$C.
std::string loadByName(Thread& thread, std::string_view pattern) {
  // A class loader is Java code, which needs a java.lang.Thread.
  if (library::systemClassLoader.getStatic() == nullptr || thread.javaThread == nullptr) return {};
  Loader& loader = Loader::of(library::systemClassLoader.getStatic());
  std::string name(pattern);
  std::ranges::replace(name, '.', '/');
  while (guarded(thread, [&] { return tryLoadClass(thread, loader, name); }) == nullptr) {
    if (thread.pendingException != nullptr) {
      const bool isDamaged = library::linkageError.isInstance(thread.pendingException);
      const std::string failure = takeFailure(thread);
      if (isDamaged) return failure;
    }
    const size_t slash = name.rfind('/');
    if (slash == std::string::npos) break;
    name[slash] = '$';
  }
  return {};
}

template <typename T>
class Nearest {
 public:
  void offer(T& candidate, const Class& holder, size_t distance) {
    best_.emplace(std::pair(distance, holder.loader->isPrivileged()), &candidate);
    if (best_.size() > kMostSuggestions) best_.erase(std::prev(best_.end()));
  }
  std::vector<T*> take() const {
    std::vector<T*> nearest;
    nearest.reserve(best_.size());
    for (const auto& [distance, candidate] : best_) nearest.push_back(candidate);
    return nearest;
  }

 private:
  std::multimap<std::pair<size_t, bool>, T*> best_;
};

}  // namespace

std::string prepareClasses(Thread& thread, std::string_view pattern) {
  std::string failure = loadByName(thread, pattern);
  // Only a permanent class is sure to outlast the safepoints of linking the others.
  std::vector<Class*> unlinked;
  forEachNamedClass([&](Class& type, const std::string& name) {
    if (type.state == ClassState::kLoaded && isPermanent(type) && jit::matchesClass(name, pattern))
      unlinked.push_back(&type);
  });
  for (Class* type : unlinked) {
    guarded(thread, [&] { link(thread, *type); });
    if (thread.pendingException != nullptr) failure = takeFailure(thread);
  }
  return failure;
}

std::vector<Class*> classesMatching(std::string_view pattern) {
  const NoSafepoint noSafepoint;
  std::vector<Class*> found;
  std::vector<Class*> exact;
  forEachNamedClass([&](Class& type, const std::string& name) {
    if (type.state == ClassState::kLoaded || !jit::matchesClass(name, pattern)) return;
    (name == pattern ? exact : found).push_back(&type);
  });
  return exact.empty() ? found : exact;
}

std::vector<Method*> methodsMatching(std::string_view pattern) {
  const NoSafepoint noSafepoint;
  std::vector<Method*> found;
  forEachNamedMethod([&](Method& method, const jit::MethodName& name) {
    if (jit::matchesPattern(name, pattern)) found.push_back(&method);
  });
  return found;
}

std::vector<Class*> classesNear(std::string_view pattern) {
  const NoSafepoint noSafepoint;
  Nearest<Class> nearest;
  forEachNamedClass([&](Class& type, const std::string& name) {
    nearest.offer(type, type, jit::distanceFromClass(name, pattern));
  });
  return nearest.take();
}

std::vector<Method*> methodsNear(std::string_view pattern) {
  Nearest<Method> nearest;
  forEachNamedMethod([&](Method& method, const jit::MethodName& name) {
    nearest.offer(method, *method.holder, jit::distanceFromPattern(name, pattern));
  });
  return nearest.take();
}

}  // namespace breve::runtime
