// The JVM_* and jio_* functions that the JDK's native code calls. Their callers are in a
// SafeRegion, or are the VM reading the boot class path. The others that it links to: see
// replaced_exports.cpp.
#include <dlfcn.h>
#include <fmt/core.h>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "runtime/jni/function_table.h"
#include "runtime/jni/jdk_library.h"
#include "runtime/jni/shared_libraries.h"
#include "runtime/process/messages.h"
#include "vm/base/events.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"

namespace breve::runtime {
namespace {

using namespace std::chrono_literals;

Class* findBootClass(Thread& thread, const char* name) {
  return tryLoadClass(thread, Loader::boot(), name);
}

void throwCannotLoad(Thread& thread, const std::string* reason) {
  raise(thread, library::unsatisfiedLinkError, *reason);
}

}  // namespace

extern "C" {

// libjli finds its helper class with this.
JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv* native, const char* name) {
  return callFromNative<jclass>(findBootClass, native, name);
}

JNIEXPORT void* JVM_LoadLibrary(const char* path, jboolean throwOnFailure) {
  const LoadedLibrary library = loadSharedLibrary(path);
  if (library.handle == nullptr && throwOnFailure != JNI_FALSE) {
    const std::string reason = fmt::format("{}: {}", path, library.failure);
    callFromNative<void>(throwCannotLoad, &Environment::of(*Thread::current()), &reason);
  }
  return library.handle;
}

// For libjimage, if the image is compressed.
JNIEXPORT void* JVM_LoadZipLibrary() { return JdkLibrary("zip").handle(); }

JNIEXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }

JNIEXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

JNIEXPORT void* JVM_FindLibraryEntry(void* library, const char* symbol) {
  return dlsym(library, symbol);
}

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
  return isSupportedJniVersion(version) ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jboolean JVM_SupportsCX8() {
  return std::atomic<int64_t>::is_always_lock_free ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jlong JVM_NanoTime(JNIEnv* /*native*/, jclass /*ignored*/) {
  return std::chrono::steady_clock::now().time_since_epoch() / 1ns;
}

// The milliseconds since the last full collection or cycle. Its one caller, RMI's daemon, forces a
// collection when this grows too large. A collection is dated by the first call that notices it.
JNIEXPORT jlong JVM_MaxObjectInspectionAge() {
  static uint64_t noticed = 0;
  static std::chrono::nanoseconds noticedAt{};
  const RunningRegion region(*Thread::current());
  const auto totals = heapStatistics().totals;
  const uint64_t collections = totals[indexOf(CollectionKind::kFull)].collections +
                               totals[indexOf(CollectionKind::kCycle)].collections;
  if (std::exchange(noticed, collections) != collections) noticedAt = uptime();
  return (uptime() - noticedAt) / 1ms;
}

// A path has one form on Unix.
JNIEXPORT char* JVM_NativePath(char* path) { return path; }

// The JDK's native code takes these, in an order of its own.
using RawMonitor = std::recursive_mutex;  // lint: unranked

JNIEXPORT void* JVM_RawMonitorCreate() { return new (std::nothrow) RawMonitor; }

JNIEXPORT void JVM_RawMonitorDestroy(void* monitor) { delete static_cast<RawMonitor*>(monitor); }

JNIEXPORT jint JVM_RawMonitorEnter(void* monitor) {
  static_cast<RawMonitor*>(monitor)->lock();
  return JNI_OK;
}

JNIEXPORT void JVM_RawMonitorExit(void* monitor) { static_cast<RawMonitor*>(monitor)->unlock(); }

// Unlike vsnprintf, gives -1 for text that does not fit.
JNIEXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list values) {
  const int length = std::vsnprintf(buffer, size, format, values);
  return length >= 0 && static_cast<size_t>(length) < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = jio_vsnprintf(buffer, size, format, values);
  va_end(values);
  return length;
}

JNIEXPORT int jio_vfprintf(FILE* output, const char* format, va_list values) {
  return printMessage(output, format, values);
}

JNIEXPORT int jio_fprintf(FILE* output, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = jio_vfprintf(output, format, values);
  va_end(values);
  return length;
}

}  // extern "C"

}  // namespace breve::runtime
