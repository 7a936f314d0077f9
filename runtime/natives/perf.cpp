// jdk.internal.perf.Perf: the library's counters, and those of other VMs.

#include <algorithm>
#include <chrono>

#include "runtime/attach/counter_file.h"
#include "runtime/binding/builtin.h"
#include "vm/base/events.h"
#include "vm/library/attach_names.h"
#include "vm/library/jni_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

CounterShape shapeOf(const std::string& name, int32_t variability, int32_t units) {
  return {name, static_cast<Variability>(variability), static_cast<Units>(units)};
}

Object* createLong(Thread& thread, Handle /*self*/, Handle name, int32_t variability, int32_t units,
                   int64_t value) {
  if (!name) throwNullPointer(thread);
  int64_t& counter = addCounter(shapeOf(toModifiedUtf8(name.get()), variability, units));
  counter = value;
  return library::newDirectByteBuffer(thread, &counter, sizeof counter);
}

Object* createByteArray(Thread& thread, Handle /*self*/, Handle name, int32_t variability,
                        int32_t units, Handle value, int32_t maxLength) {
  if (!name || !value) throwNullPointer(thread);
  if (maxLength < 0) raise(thread, library::illegalArgumentException, "negative length");
  const std::span text =
      addText(shapeOf(toModifiedUtf8(name.get()), variability, units), maxLength);
  std::copy_n(value.array()->elements<char>().begin(), std::min(value.array()->length, maxLength),
              text.begin());
  return library::newDirectByteBuffer(thread, text.data(), maxLength);
}

Object* attach(Thread& thread, Handle /*self*/, int32_t process) {
  const std::span counters = mapCountersOf(process);
  if (counters.empty()) raise(thread, library::illegalArgumentException, "Process not found");
  return library::newDirectByteBuffer(thread, counters.data(),
                                      static_cast<int32_t>(counters.size()));
}

Object* attachAsUser(Thread& thread, Handle self, Handle /*user*/, int32_t process) {
  return attach(thread, self, process);
}

void detach(Thread& /*thread*/, Handle /*self*/, Handle buffer) {
  unmapCounters({reinterpret_cast<std::byte*>(library::attach::addressOfBuffer.get(buffer)),
                 static_cast<size_t>(library::attach::capacityOfBuffer.get(buffer))});
}

int64_t ticks(Thread& /*thread*/) { return uptime().count(); }

int64_t ticksPerSecond(Thread& /*thread*/) { return std::nano::den; }

const Builtins perfBuiltins{
    "jdk/internal/perf/Perf",
    {noOperation("registerNatives"), builtin<createLong>("createLong"),
     builtin<createByteArray>("createByteArray"), builtin<attachAsUser>("attach"),
     builtin<attach>("attach0"), builtin<detach>("detach"), builtin<ticks>("highResCounter"),
     builtin<ticksPerSecond>("highResFrequency")}};

}  // namespace
}  // namespace breve::runtime
