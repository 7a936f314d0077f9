// jdk.internal.misc.Unsafe: layouts, classes and parking. Memory is in unsafe_memory.cpp.
#include <algorithm>
#include <cstdlib>

#include "runtime/binding/builtin.h"
#include "runtime/reflection/invocation.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/linking.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/thread_life.h"
#include "vm/execution/fixed_fields.h"
#include "vm/heap/heap.h"
#include "vm/model/thread_events.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

Field& checkedField(Thread& thread, Handle reflected, bool isStatic) {
  Field& field = fieldOfReflected(reflected.get());
  if (field.flags.isStatic() != isStatic) raise(thread, library::illegalArgumentException);
  return field;
}

// The offset is all that Unsafe needs to write the field.
int64_t revealOffset(Thread& thread, Field& field) {
  expectWrites(thread, field);
  return field.offset;
}

template <bool kIsStatic>
int64_t fieldOffset(Thread& thread, Handle /*unsafe*/, Handle reflected) {
  return revealOffset(thread, checkedField(thread, reflected, kIsStatic));
}

Object* staticFieldBase(Thread& thread, Handle /*unsafe*/, Handle reflected) {
  return checkedField(thread, reflected, true).holder->mirror;
}

int64_t namedFieldOffset(Thread& thread, Handle /*unsafe*/, Class& type, Handle name) {
  const std::string wanted = toModifiedUtf8(name.get());
  for (Field& field : type.fields) {
    if (!field.isInjected() && field.name() == wanted) return revealOffset(thread, field);
  }
  raise(thread, library::internalError, wanted);
}

void requireArrayClass(Thread& thread, const Class& type) {
  if (!type.isArray()) raise(thread, library::illegalArgumentException, "not an array class");
}

int32_t arrayBase(Thread& thread, Handle /*unsafe*/, Class& type) {
  requireArrayClass(thread, type);
  return kArrayBaseOffset;
}

int32_t arrayIndexScale(Thread& thread, Handle /*unsafe*/, Class& type) {
  requireArrayClass(thread, type);
  return 1 << type.elementShift;
}

bool shouldBeInitialized(Thread& /*thread*/, Handle /*unsafe*/, Class& type) {
  return type.file != nullptr && !type.isInitialized();
}

void ensureClassInitialized(Thread& thread, Handle /*unsafe*/, Class& type) {
  if (type.file != nullptr) initialize(thread, type);
}

Object* allocate(Thread& thread, Handle /*unsafe*/, Class& type) {
  return allocateInstance(thread, type);
}

void throwException(Thread& thread, Handle /*unsafe*/, Handle throwable) {
  if (!throwable) throwNullPointer(thread);
  raise(thread, throwable.get());
}

// `time` is in milliseconds since 1970 if it is absolute; otherwise in nanoseconds, or zero for
// ever.
void park(Thread& thread, Handle /*unsafe*/, bool isAbsolute, int64_t time) {
  const std::chrono::nanoseconds since = beginTiming<ParkEnded>();
  if (isAbsolute) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    park(thread, fromMilliseconds(std::max<int64_t>(time, 0) - now / std::chrono::milliseconds(1)));
  } else {
    park(thread, time == 0 ? Timeout() : std::chrono::nanoseconds(time));
  }
  announce(thread, ParkEnded{since, isAbsolute, time});
}

void unpark(Thread& /*thread*/, Handle /*unsafe*/, Handle javaThread) {
  if (!javaThread) return;
  if (Thread* target = threadOf(javaThread.get())) unpark(*target);
}

int32_t getLoadAverage(Thread& /*thread*/, Handle /*unsafe*/, Handle averages, int32_t count) {
  return getloadavg(averages.array()->elements<double>().data(), count);
}

const Builtins unsafeBuiltins{
    "jdk/internal/misc/Unsafe",
    {noOperation("registerNatives"), builtin<fieldOffset<false>>("objectFieldOffset0"),
     builtin<namedFieldOffset>("objectFieldOffset1"),
     builtin<fieldOffset<true>>("staticFieldOffset0"), builtin<staticFieldBase>("staticFieldBase0"),
     builtin<arrayBase>("arrayBaseOffset0"), builtin<arrayIndexScale>("arrayIndexScale0"),
     builtin<shouldBeInitialized>("shouldBeInitialized0"),
     builtin<ensureClassInitialized>("ensureClassInitialized0"),
     builtin<allocate>("allocateInstance"), builtin<throwException>("throwException"),
     builtin<park>("park"), builtin<unpark>("unpark"), builtin<getLoadAverage>("getLoadAverage0")}};

}  // namespace
}  // namespace breve::runtime
