// The natives that define and find classes: those of ClassLoader and BootLoader, and Unsafe's one.
#include <fmt/core.h>

#include <vector>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/library/core_names.h"
#include "vm/library/jni_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

// The flags of ClassLoader.defineClass0.
constexpr int32_t kNestmate = 1;
constexpr int32_t kHidden = 2;
constexpr int32_t kStrong = 4;
constexpr int32_t kHonourHints = 8;

// A copy, since the array can move while the class is defined.
std::vector<uint8_t> bytesOf(Thread& thread, Handle array, int32_t offset, int32_t length) {
  if (!array) throwNullPointer(thread);
  if (offset < 0 || length < 0 || length > array.array()->length - offset) {
    raise(thread, library::arrayIndexOutOfBoundsException,
          fmt::format("Array region {}..{} out of bounds for length {}", offset,
                      int64_t{offset} + length, array.array()->length));
  }
  const std::span bytes = array.array()->elements<uint8_t>().subspan(offset, length);
  return {bytes.begin(), bytes.end()};
}

Object* define(Thread& thread, Handle loader, Handle name, Bytes bytes, Handle domain,
               Handle source) {
  return defineClass(thread, Loader::of(loader.get()),
                     {.name = toInternalName(name.get()),
                      .bytes = bytes,
                      .source = toModifiedUtf8OrEmpty(source.get()),
                      .protectionDomain = domain})
      .mirror;
}

Object* defineFromArray(Thread& thread, Handle loader, Handle name, Handle array, int32_t offset,
                        int32_t length, Handle domain, Handle source) {
  return define(thread, loader, name, bytesOf(thread, array, offset, length), domain, source);
}

// The library has checked that the buffer is direct, and the range.
Object* defineFromBuffer(Thread& thread, Handle loader, Handle name, Handle buffer, int32_t offset,
                         int32_t length, Handle domain, Handle source) {
  const auto* start = reinterpret_cast<const uint8_t*>(library::bufferAddress.get(buffer)) + offset;
  return define(thread, loader, name, std::vector(start, start + length), domain, source);
}

Object* defineThroughUnsafe(Thread& thread, Handle /*unsafe*/, Handle name, Handle array,
                            int32_t offset, int32_t length, Handle loader, Handle domain) {
  return defineFromArray(thread, loader, name, array, offset, length, domain, {});
}

Object* defineThroughLookup(Thread& thread, Handle loader, Class& lookup, Handle name, Handle array,
                            int32_t offset, int32_t length, Handle domain, bool initializeNow,
                            int32_t flags, Handle classData) {
  Class& type = defineClass(thread, Loader::of(loader.get()),
                            {.name = toInternalName(name.get()),
                             .bytes = bytesOf(thread, array, offset, length),
                             .source = lookup.externalName(),
                             .protectionDomain = domain,
                             .lookupClass = &lookup,
                             .classData = classData,
                             .hidden = (flags & kHidden) != 0,
                             .nestmate = (flags & kNestmate) != 0,
                             .strong = (flags & kStrong) != 0,
                             .honourHints = (flags & kHonourHints) != 0});
  const Rooted mirror(thread, type.mirror);
  link(thread, type);
  if (initializeNow) initialize(thread, type);
  return mirror.get();
}

Object* mirrorOrNull(const Class* type) { return type == nullptr ? nullptr : type->mirror.get(); }

Object* findBootstrapClass(Thread& thread, Handle name) {
  return mirrorOrNull(tryLoadClass(thread, Loader::boot(), toInternalName(name.get())));
}

Object* findLoadedClass(Thread& /*thread*/, Handle self, Handle name) {
  const Loader* loader = Loader::ifMade(self.get());
  return loader == nullptr ? nullptr : mirrorOrNull(loader->findLoaded(toInternalName(name.get())));
}

Array* systemPackageNames(Thread& thread) { return newStrings(thread, bootPackages()); }

Object* systemPackageLocation(Thread& thread, Handle name) {
  const std::optional<std::string> location =
      bootPackageLocation(toModifiedUtf8OrEmpty(name.get()));
  return location ? newString(thread, *location) : nullptr;
}

const Builtins classLoaderBuiltins{"java/lang/ClassLoader",
                                   {
                                       noOperation("registerNatives"),
                                       builtin<defineThroughLookup>("defineClass0"),
                                       builtin<defineFromArray>("defineClass1"),
                                       builtin<defineFromBuffer>("defineClass2"),
                                       builtin<findBootstrapClass>("findBootstrapClass"),
                                       builtin<findLoadedClass>("findLoadedClass0"),
                                   }};

const Builtins bootLoaderBuiltins{"jdk/internal/loader/BootLoader",
                                  {
                                      builtin<systemPackageNames>("getSystemPackageNames"),
                                      builtin<systemPackageLocation>("getSystemPackageLocation"),
                                      builtin<setBootUnnamedModule>("setBootLoaderUnnamedModule0"),
                                  }};

const Builtins unsafeBuiltins{"jdk/internal/misc/Unsafe",
                              {builtin<defineThroughUnsafe>("defineClass0")}};

}  // namespace
}  // namespace breve::runtime
