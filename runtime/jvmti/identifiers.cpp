#include "runtime/jvmti/identifiers.h"

#include <map>
#include <mutex>

#include "runtime/jni/environment.h"
#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/classes/loader.h"
#include "vm/library/core_names.h"
#include "vm/methods/method_body.h"

namespace breve::runtime::jvmti {
namespace {

constexpr uintptr_t kExactly = 1;

// The methods of the classes that agents have met and that are still loaded.
class KnownMethods {
 public:
  KnownMethods() {
    subscribe([this](const Event& event) {
      if (const auto* unloading = std::get_if<ClassUnloaded>(&event)) forget(*unloading->unloaded);
    });
  }

  void add(const Class& type) {
    const std::scoped_lock lock(mutex_);
    forEachRun(type,
               [&](std::span<const Method> run) { runs_.try_emplace(run.data(), run.size()); });
  }

  bool has(const Method* method) {
    const std::scoped_lock lock(mutex_);
    const auto after = runs_.upper_bound(method);
    if (after == runs_.begin()) return false;
    const auto [first, count] = *std::prev(after);
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(method) - reinterpret_cast<uintptr_t>(first);
    return offset < count * sizeof(Method) && offset % sizeof(Method) == 0;
  }

 private:
  static void forEachRun(const Class& type, FunctionRef<void(std::span<const Method>)> visit) {
    if (!type.methods.empty()) visit(type.methods);
    if (type.history == nullptr) return;
    for (const AddedMethod* added = type.history->addedMethods; added != nullptr;
         added = added->next)
      visit({&added->method, 1});
  }

  void forget(const Class& type) {
    const std::scoped_lock lock(mutex_);
    forEachRun(type, [&](std::span<const Method> run) { runs_.erase(run.data()); });
  }

  Mutex<LockRank::kMethodIds> mutex_;
  std::map<const Method*, size_t> runs_;
};

KnownMethods& knownMethods() {
  static auto& known = *new KnownMethods;
  return known;
}

bool declaresField(const Class& type, const Field* field) {
  if (std::ranges::any_of(type.fields, [&](const Field& own) { return &own == field; }))
    return true;
  return std::ranges::any_of(type.interfaces,
                             [&](const Class* each) { return declaresField(*each, field); }) ||
         (type.superclass != nullptr && declaresField(*type.superclass, field));
}

}  // namespace

Class& classOf(jclass reference) {
  require(library::mirror.isInstance(objectOf(reference)), JVMTI_ERROR_INVALID_CLASS);
  return classOfMirror(objectOf(reference)).self();
}

Field& fieldOf(const Class& type, jfieldID id) {
  auto* field = reinterpret_cast<Field*>(id);
  require(declaresField(type, field), JVMTI_ERROR_INVALID_FIELDID);
  return *field;
}

MethodId MethodId::check(jmethodID id) {
  const auto bits = reinterpret_cast<uintptr_t>(id);
  auto* method = reinterpret_cast<Method*>(bits & ~kExactly);
  // JNI and AsyncGetCallTrace give out IDs too.
  if (method != nullptr && !knownMethods().has(method))
    forEachClass([](const Class& type) { knownMethods().add(type); });
  require(
      knownMethods().has(method) && (method->version == nullptr || method->counterpart != nullptr),
      JVMTI_ERROR_INVALID_METHODID);
  return {method->canonical(), (bits & kExactly) != 0 ? *method : method->current()};
}

jmethodID idOfCanonical(const Method& method) {
  knownMethods().add(*method.holder);
  return reinterpret_cast<jmethodID>(&method.canonical());
}

jmethodID idOfCode(const Method& method) {
  if (!method.isObsolete) return idOfCanonical(method);
  knownMethods().add(method.source());
  return reinterpret_cast<jmethodID>(reinterpret_cast<uintptr_t>(&method) | kExactly);
}

jlocation locationOf(const Method& method, uint32_t bci) {
  return method.kind == MethodKind::kBytecode ? jlocation{classFileBci(method, bci)} : -1;
}

std::string signatureOf(const Class& type) {
  std::string signature = type.descriptor();
  if (type.element().isHidden) signature[signature.rfind('+')] = '.';
  return signature;
}

}  // namespace breve::runtime::jvmti
