// The entry is an arena as it lay in memory: a Contents, the class files, and then the classes.
#include "runtime/cache/boot_image.h"

#include <sys/mman.h>

#include <tuple>

#include "runtime/cache/cache.h"
#include "vm/base/address_space.h"
#include "vm/base/arena.h"
#include "vm/base/events.h"
#include "vm/base/releases.h"
#include "vm/base/settings.h"
#include "vm/classes/event_classes.h"
#include "vm/classes/prelinking.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kKind = "boot";
// Enough classes to start a program from a jar. Every run pays for checking them all, used or not.
constexpr size_t kMostClasses = 560;

struct Contents {
  std::span<Near<Class>> classes;
  std::byte* firstWritten;  // a run changes what lies from here on
};

// --finalization is part of the key, since it changes Class::hasFinalizer.
Digest key() { return cache()->platform.then({{settings.finalization ? 1U : 0U}}); }

// Throws ClassFileError or std::bad_alloc.
Bytes build(std::span<const std::vector<uint8_t>> classFiles, std::span<std::byte> room) {
  const ParseOptions options{
      .checkFormat = false, .honourHints = true, .newestVersion = library::release.newestClassFile};
  Arena arena(room);
  Contents& contents = *arena.make<Contents>();
  Prelinker prelinker(arena);
  for (const Bytes bytes : classFiles) {
    const ClassFile& file = ClassFile::parse(bytes, arena, options);
    prelinker.add(isEventOfBase(file) && takesEventMembers(file)
                      ? ClassFile::parse(withEventMembers(file), arena, options)
                      : file);
  }
  contents.firstWritten = static_cast<std::byte*>(arena.allocate(0));
  contents.classes = prelinker.linkAll();
  return {reinterpret_cast<const uint8_t*>(room.data()), static_cast<uint8_t*>(arena.allocate(0))};
}

}  // namespace

BootImage::BootImage() {
  // The image's classes were parsed without the checks of format that -Xverify:all asks for.
  if (cache() == nullptr || settings.verification == Verification::kAll) return;
  std::optional<Bytes> entry = cache()->installation.read(kKind, key(), Store::Place::kImageRange);
  if (!entry) entry = cache()->store.read(kKind, key(), Store::Place::kImageRange);
  if (!entry) {
    offered_.emplace();
    return;
  }
  const auto& contents = *reinterpret_cast<const Contents*>(entry->data());
  // Copying these pages in one call is much faster than a fault for each, which is what
  // happens if the call fails.
  const uintptr_t first = reinterpret_cast<uintptr_t>(contents.firstWritten) & ~(pageSize() - 1);
  std::ignore = madvise(reinterpret_cast<void*>(first),
                        reinterpret_cast<uintptr_t>(entry->data() + entry->size()) - first,
                        MADV_POPULATE_WRITE);
  mapped_.reserve(contents.classes.size());
  for (Class* type : contents.classes) mapped_.emplace(type->name, type);
}

Class* BootImage::find(std::string_view name) const {
  const auto found = mapped_.find(name);
  return found == mapped_.end() ? nullptr : found->second;
}

void BootImage::offer(Bytes classFile) {
  const std::scoped_lock lock(mutex_);
  if (!offered_) return;
  offered_->emplace_back(classFile.begin(), classFile.end());
  if (offered_->size() == kMostClasses) saveLocked();
}

void BootImage::save() {
  const std::scoped_lock lock(mutex_);
  saveLocked();
}

void BootImage::saveLocked() {
  mutex_.assertHeld();
  const auto offered = std::exchange(offered_, std::nullopt);
  const std::span<std::byte> range = offered ? reserveImageRange() : std::span<std::byte>();
  if (range.empty()) return;
  try {
    const Bytes image = build(*offered, range.subspan(Store::kHeaderSize));
    if (!cache()->installation.write(kKind, key(), image))
      cache()->store.write(kKind, key(), image);
  } catch (const ClassFileError& error) {
    publish(CacheConsulted{kKind, CacheOutcome::kNotSaved, error.message});
  } catch (const std::bad_alloc&) {
    publish(CacheConsulted{kKind, CacheOutcome::kNotSaved, "the classes are too large"});
  }
  std::ignore = munmap(range.data(), range.size());  // if this fails, the range is only wasted
}

}  // namespace breve::runtime
