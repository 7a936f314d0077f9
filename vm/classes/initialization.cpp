// The procedure of JVMS 5.5. One lock serves all classes: it is held only to change a state.
#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <unordered_set>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/classes/failure.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"
#include "vm/concurrency/stack_check.h"
#include "vm/library/loading_names.h"
#include "vm/library/stack_names.h"
#include "vm/library/thread_names.h"
#include "vm/model/thread_events.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {

// What an initializer threw. The exception itself is not kept, as it could keep anything alive.
struct InitializationFailure {
  std::string_view words;
  const Reference* backtrace = nullptr;  // null if there was no room to keep it
  int32_t depth = 0;
};

namespace {

constinit Mutex<LockRank::kInitialization> stateMutex;
std::condition_variable stateChanged;

// The classes whose ClassPrepared is being announced, and by whom. Under stateMutex.
std::vector<std::pair<const Class*, const Thread*>> preparations;

// A debugger sets its breakpoints during that event, and no thread is to run past them meanwhile.
void awaitPreparation(Thread& thread, const Class& type) {
  const auto isAnothers = [&](const auto& each) {
    return each.first == &type && each.second != &thread;
  };
  const SafeRegion waiting(thread);
  const std::lock_guard lock(stateMutex);
  stateMutex.await(stateChanged, [&] { return std::ranges::none_of(preparations, isAnothers); });
}

// Steps 1, 2 and 6. Returns the state that the class had: if that is kLinked, it is this thread's
// to initialize.
ClassState claim(Thread& thread, Class& type) {
  for (;;) {
    ClassState state = ClassState::kLinked;
    if (type.state.compare_exchange_strong(state, ClassState::kInitializing))
      type.initializer = &thread;
    if (state != ClassState::kInitializing) return state;
    const SafeRegion waiting(thread);
    const std::lock_guard lock(stateMutex);
    stateMutex.await(stateChanged, [&] { return type.state != ClassState::kInitializing; });
  }
}

void finish(Class& type, ClassState state) {
  type.initializer = nullptr;
  const std::lock_guard lock(stateMutex);
  type.state = state;
  stateChanged.notify_all();
}

// JVMS 4.7.2
void assignConstants(Thread& thread, Class& type) {
  Class& version = type.newestVersion();
  const Rooted mirror(thread, version.mirror);
  const ClassFile& file = *version.file.get();
  for (size_t i = 0; i < file.fields().size(); ++i) {
    const Field& field = type.fields[i];
    if (!field.flags.isStatic()) continue;
    const PoolIndex entry = file.indexAttribute(file.fields()[i].attributes, "ConstantValue");
    if (entry == PoolIndex::kNone) continue;
    const Slot value = resolveConstant(thread, version, entry);
    storeValue(type.mirror->addressOf(field.offset), field.type, value);
  }
}

void initializeInterfaces(Thread& thread, const Class& type,
                          std::unordered_set<const Class*>& seen) {
  checkStack(thread);
  for (Class* interface : type.interfaces) {
    if (!seen.insert(interface).second) continue;
    initializeInterfaces(thread, *interface, seen);
    if (interface->declaresDefaults) initialize(thread, *interface);
  }
}

// Step 7
void initializeSupertypes(Thread& thread, const Class& type) {
  if (type.isInterface() || type.superclass == nullptr) return;
  initialize(thread, *type.superclass.get());
  bool anyDue = false;
  type.forEachInterface([&](const Class& interface) {
    anyDue |= interface.declaresDefaults && !interface.isInitialized();
  });
  if (!anyDue) return;
  std::unordered_set<const Class*> seen;
  initializeInterfaces(thread, type, seen);
}

// The failure may be a full stack or heap, so recording its text must need neither.
void noteFailure(Thread& thread, Class& type) {
  Object* thrown = thread.pendingException;
  std::string text = "Exception " + thrown->type->externalName();
  if (Object* message = library::throwableMessage.get(thrown))
    text += ": " + toModifiedUtf8(message);
  if (Object* name =
          thread.javaThread == nullptr ? nullptr : library::threadName.get(thread.javaThread)) {
    text += fmt::format(" [in thread \"{}\"]", toModifiedUtf8(name));
  }
  auto* failure = type.arena->make<InitializationFailure>(type.arena->copy(text));
  type.initializationFailure = failure;

  const Rooted original(thread, takeException(thread));
  const Rooted backtrace(thread, library::throwableBacktrace.get(original));
  failure->depth = library::throwableDepth.get(original);
  failure->backtrace = guarded(thread, [&] { return keepWithClass(thread, type, backtrace); });
  thread.pendingException = original.get();
}

// Step 5
[[noreturn]] void throwEarlierFailure(Thread& thread, const Class& type) {
  const std::string message = "Could not initialize class " + type.externalName();
  if (type.initializationFailure == nullptr) raise(thread, library::noClassDefFoundError, message);
  const InitializationFailure& first = *type.initializationFailure.get();
  const Failure failure{&library::exceptionInInitializerError.initialized(thread), first.words};
  const Rooted cause(thread, newThrowable(thread, failure));
  if (first.backtrace != nullptr) {
    library::throwableBacktrace.set(cause, loadAt<Object*>(first.backtrace));
    library::throwableDepth.set(cause, first.depth);
  }
  raise(thread, library::noClassDefFoundError, message, cause);
}

// Steps 6 to 9
void runInitializers(Thread& thread, Class& type) {
  static const Signature kInitializer{"<clinit>", "()V"};
  try {
    assignConstants(thread, type);
    initializeSupertypes(thread, type);
    announce(thread, ClassInitializing{&type});
    if (Method* initializer = type.findMethod(kInitializer)) call(thread, *initializer);
  } catch (const PendingException&) {
    noteFailure(thread, type);
    throw;
  }
}

}  // namespace

void markLinked(Thread& thread, Class& type) {
  const auto isFirst = [&] {
    ClassState loaded = ClassState::kLoaded;
    return type.state.compare_exchange_strong(loaded, ClassState::kLinked);
  };
  if (!isWanted<ClassPrepared>()) {
    isFirst();
    return;
  }
  {
    const std::lock_guard lock(stateMutex);
    preparations.reserve(preparations.size() + 1);
    if (!isFirst()) return;
    preparations.emplace_back(&type, &thread);
  }
  announce(thread, ClassPrepared{&type});
  const std::lock_guard lock(stateMutex);
  std::erase_if(preparations, [&](const auto& each) { return each.first == &type; });
  stateChanged.notify_all();
}

void runInitialization(Thread& thread, Class& type) {
  if (type.initializer.load(std::memory_order_relaxed) == &thread) return;
  const Rooted mirror(thread, type.mirror);
  checkStack(thread);
  link(thread, type);
  if (isWanted<ClassPrepared>()) awaitPreparation(thread, type);
  const ClassState before = claim(thread, type);
  if (before == ClassState::kInitialized) return;
  if (before == ClassState::kFailed) throwEarlierFailure(thread, type);

  const bool succeeded = guarded(thread, [&] {
    runInitializers(thread, type);
    return true;
  });
  finish(type, succeeded ? ClassState::kInitialized : ClassState::kFailed);
  if (succeeded) return;
  // Step 11
  const Rooted thrown(thread, takeException(thread));
  if (library::error.isInstance(thrown.get())) raise(thread, thrown.get());
  raise(thread, library::loading::newInitializerError.construct(thread, thrown));
}

void prepareToInstantiate(Thread& thread, Class& type) {
  if (type.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kInterface)) {
    raise(thread, library::instantiationError, type.externalName());
  }
  initialize(thread, type);
}

}  // namespace breve
