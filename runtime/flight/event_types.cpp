#include "runtime/flight/event_types.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/boot_path/boot_classes.h"
#include "runtime/cache/cache.h"
#include "runtime/cache/record_table.h"
#include "runtime/flight/binding.h"
#include "runtime/flight/schema.h"
#include "runtime/flight/warnings.h"
#include "vm/base/mutex.h"
#include "vm/classes/event_classes.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/debugging/redefinition.h"
#include "vm/heap/heap.h"
#include "vm/library/attach_names.h"
#include "vm/library/flight_names.h"
#include "vm/objects/strings.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime::flight {
namespace {

namespace names = library::flight;

// Also of an annotation or a setting, which the library numbers in the same way.
struct TypeRecord {
  int64_t id = 0;
  bool wasOfferedRegistration = false;
  bool isInstrumented = false;
};

constinit Mutex<LockRank::kEventClasses> mutex;
constinit int64_t nextId = kFirstLibraryId + 1;
constinit std::atomic<int64_t> unloadedEventClasses = 0;

std::unordered_map<const Class*, TypeRecord>& records() {
  mutex.assertHeld();
  static auto& byClass = *new std::unordered_map<const Class*, TypeRecord>;
  return byClass;
}

int64_t idOfClass(Thread& /*thread*/, Class& type) {
  const std::scoped_lock lock(mutex);
  int64_t& id = records()[&type].id;
  if (id == 0) id = nextId++;
  return id;
}

int64_t idOfName(Thread& /*thread*/, Handle name) {
  const Type* type = findType(toModifiedUtf8OrEmpty(name.get()));
  return type == nullptr ? -1 : type->id;
}

bool isAutomatic(Thread& thread, Class& type) {
  if (!type.isSubtypeOf(names::publicEvent.load(thread))) return false;
  const Rooted mirror(thread, type.mirror);
  const Rooted sought(thread, names::registered.load(thread).mirror);
  const Rooted annotation(thread, names::annotationOf.call<Object*>(thread, mirror, sought));
  return !annotation || names::isRegistered.callVirtual<bool>(thread, annotation);
}

Object* storedConfiguration(const Class& type) {
  const Field* field = eventConfigurationField(type);
  return field == nullptr ? nullptr : type.mirror->get<Object*>(field->offset);
}

Object* configurationOf(Thread& thread, Class& type) {
  // Waiting for another thread's initialization could deadlock, since the caller holds the lock
  // that registering takes.
  if (type.state < ClassState::kInitializing) initialize(thread, type);
  if (type.isInitialized() && storedConfiguration(type) == nullptr)
    registerIfAutomatic(thread, type);
  return storedConfiguration(type);
}

bool setConfiguration(Thread& /*thread*/, Class& type, Handle configuration) {
  const Field* field = eventConfigurationField(type);
  if (field != nullptr) type.mirror->set<Object*>(field->offset, configuration.get());
  return field != nullptr;
}

bool isExcluded(Thread& /*thread*/, Class& type) {
  return !type.flags.isAbstract() && eventConfigurationField(type) == nullptr;
}

Object* allEventClasses(Thread& thread) {
  std::vector<Object*> found;
  forEachClass([&](const Class& type) {
    if (eventConfigurationField(type) != nullptr &&
        (type.isInitialized() || storedConfiguration(type) != nullptr))
      found.push_back(type.mirror);
  });
  RootedList mirrors(thread);
  for (Object* mirror : found) mirrors.add(mirror);
  const Rooted list(thread, names::newList.construct(thread));
  for (const Handle mirror : mirrors.handles()) names::addToList.call<bool>(thread, list, mirror);
  return list.get();
}

int64_t unloadedCount(Thread& /*thread*/) { return unloadedEventClasses; }

// `bytes` may belong to a version that is unloaded at the first safepoint.
std::vector<uint8_t> instrumentAnew(Thread& thread, Class& type,
                                    const std::vector<uint8_t>& bytes) {
  const Rooted given(thread,
                     newArray(thread, BasicType::kByte, static_cast<int32_t>(bytes.size())));
  std::ranges::copy(bytes, given.array()->elements<uint8_t>().begin());
  const Rooted mirror(thread, type.mirror);
  const std::span result = names::instrument(thread, idOfClass(thread, type), mirror, given)
                               ->asArray()
                               ->elements<uint8_t>();
  return {result.begin(), result.end()};
}

bool isAsInImage(const Class& type, Bytes bytes) {
  const auto file = readFromImage(type.module().name, fmt::format("{}.class", type.name));
  return file && std::ranges::equal(file->bytes, bytes);
}

// Before JDK 25 the library also rewrites its classes for files, sockets and exceptions. That is a
// quarter of its start, and has the same result in every run.
std::vector<uint8_t> instrumented(Thread& thread, Class& type, const std::vector<uint8_t>& bytes) {
  RecordTable* saved = type.isEvent ? nullptr : instrumentedLibrary();
  if (saved == nullptr) return instrumentAnew(thread, type, bytes);
  const Digest key = Digest::of(bytes);
  if (const auto known = saved->find(key)) return {known->begin(), known->end()};
  std::vector<uint8_t> made = instrumentAnew(thread, type, bytes);
  if (isAsInImage(type, bytes)) {
    Encoder record;
    record.append(made);
    saved->put(key, std::move(record));
  }
  return made;
}

// Also the file from which agents will retransform the class gets the new code, so that stays.
void instrument(Thread& thread, std::span<Class* const> types) {
  const auto copy = [](Bytes bytes) { return std::vector(bytes.begin(), bytes.end()); };
  std::deque<std::vector<uint8_t>> files;
  std::vector<NewVersion> versions;
  for (Class* each : types) {
    Class& type = *each;
    if (!isModifiable(type)) {
      warn(fmt::format("the events of the hidden class {} are not recorded", type.externalName()));
      continue;
    }
    const std::vector<uint8_t> present = copy(type.newestVersion().file->bytes());
    const std::vector<uint8_t> original = copy(untransformedBytes(type));
    NewVersion& version = versions.emplace_back(NewVersion{.type = &type});
    version.bytes = files.emplace_back(instrumented(thread, type, present));
    if (original != present)
      version.untransformed = files.emplace_back(instrumented(thread, type, original));
    version.isTrusted = type.loader->isBoot();
  }
  try {
    redefineClasses(thread, versions, MethodChanges::kCodeOnly);
  } catch (const RefusedVersion&) {
    raise(thread, library::internalError, "Flight Recorder could not instrument a class");
  }
  const std::scoped_lock lock(mutex);
  for (const NewVersion& version : versions) records()[version.type].isInstrumented = true;
}

void instrumentClasses(Thread& thread, Handle classes) {
  std::vector<Class*> types(classes.array()->length);
  for (size_t i = 0; i < types.size(); ++i) types[i] = &classOfMirror(classes.array()->at(i));
  instrument(thread, types);
}

void warnOfFailure(Thread& thread, std::string_view action, const Class& type) {
  const Rooted failure(thread, takeException(thread));
  warn(fmt::format("cannot {} {}: {}", action, type.externalName(),
                   toModifiedUtf8OrEmpty(
                       library::attach::describeObject.callVirtual<Object*>(thread, failure))));
}

const Builtins eventTypeBuiltins{
    names::kNativesClass,
    {native<idOfClass>("getTypeId", "(Ljava/lang/Class;)J"),
     native<idOfName>("getTypeId", "(Ljava/lang/String;)J"), native<configurationOf>("getHandler"),
     native<configurationOf>("getConfiguration"), native<setConfiguration>("setHandler"),
     native<setConfiguration>("setConfiguration"),
     native<isExcluded>("isExcluded", "(Ljava/lang/Class;)Z"),
     native<allEventClasses>("getAllEventClasses"),
     native<unloadedCount>("getUnloadedEventClassCount"),
     native<instrumentClasses>("retransformClasses"),
     // No class is instrumented as it loads.
     native<constant<false>>("isInstrumented"), noOperation("setForceInstrumentation"),
     native<constant<true>>("getAllowedToDoEventRetransforms")}};

}  // namespace

void registerIfAutomatic(Thread& thread, Class& type) {
  if (eventConfigurationField(type) == nullptr) return;
  {
    const std::scoped_lock lock(mutex);
    if (std::exchange(records()[&type].wasOfferedRegistration, true)) return;
  }
  try {
    if (isAutomatic(thread, type)) names::registerEvent.call(thread, Rooted(thread, type.mirror));
  } catch (const PendingException&) {
    warnOfFailure(thread, "register", type);
  }
}

void instrumentAgain(Thread& thread, Class& type) {
  if (!type.isEvent) return;
  if (const std::scoped_lock lock(mutex); !records()[&type].isInstrumented) return;
  try {
    instrument(thread, std::array{&type});
  } catch (const PendingException&) {
    warnOfFailure(thread, "record", type);
  }
}

void forgetEventType(const Class& type) {
  const std::scoped_lock lock(mutex);
  if (records().erase(&type) != 0 && type.isEvent) ++unloadedEventClasses;
}

}  // namespace breve::runtime::flight
