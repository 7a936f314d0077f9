// jdk.internal.perf.Perf: the library's counters. They lie in ordinary memory, which no other
// process can attach to.
#include <algorithm>
#include <chrono>

#include "runtime/binding/builtin.h"
#include "vm/base/events.h"
#include "vm/library/jni_names.h"

namespace breve::runtime {
namespace {

// A counter lasts as long as the VM.
Object* newCounter(Thread& thread, std::span<const std::byte> initial, int32_t size) {
  auto* memory = new std::byte[size]{};
  std::copy_n(initial.begin(), std::min<size_t>(initial.size(), size), memory);
  return library::newDirectByteBuffer(thread, memory, size);
}

Object* createLong(Thread& thread, Handle /*self*/, Handle name, int32_t /*variability*/,
                   int32_t /*units*/, int64_t value) {
  if (!name) throwNullPointer(thread);
  return newCounter(thread, std::as_bytes(std::span(&value, 1)), sizeof value);
}

Object* createByteArray(Thread& thread, Handle /*self*/, Handle name, int32_t /*variability*/,
                        int32_t /*units*/, Handle value, int32_t maxLength) {
  if (!name || !value) throwNullPointer(thread);
  if (maxLength < 0) raise(thread, library::illegalArgumentException, "negative length");
  return newCounter(thread, value.array()->elements<std::byte>(), maxLength);
}

void attach(Thread& thread) {
  raise(thread, library::illegalArgumentException,
        "Breve does not support attaching to a VM's counters");
}

int64_t ticks(Thread& /*thread*/) { return uptime().count(); }

int64_t ticksPerSecond(Thread& /*thread*/) { return std::nano::den; }

const Builtins perfBuiltins{
    "jdk/internal/perf/Perf",
    {noOperation("registerNatives"), builtin<createLong>("createLong"),
     builtin<createByteArray>("createByteArray"), builtin<attach>("attach"),
     builtin<attach>("attach0"), noOperation("detach"), builtin<ticks>("highResCounter"),
     builtin<ticksPerSecond>("highResFrequency")}};

}  // namespace
}  // namespace breve::runtime
