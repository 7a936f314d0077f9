// The entry is the ClassFile blocks end to end, each padded to keep the next aligned.
#include "runtime/cache/parsed_classes.h"

#include <array>

#include "runtime/cache/cache.h"
#include "vm/base/arena.h"
#include "vm/base/settings.h"
#include "vm/library/releases.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kKind = "boot";
// Enough to start a program from a jar. Every run pays for checking them all, used or not.
constexpr size_t kMostClasses = 560;

size_t paddingAfter(Bytes block) { return -block.size() % alignof(ClassFile); }

}  // namespace

ParsedClasses::ParsedClasses() {
  // They were parsed without the checks of format that -Xverify:all asks for.
  if (cache() == nullptr || settings.verification == Verification::kAll) return;
  const std::optional<Bytes> entry = cache()->store.read(kKind, cache()->platform);
  if (!entry) {
    draft_.emplace();
    return;
  }
  mapped_.reserve(kMostClasses);
  for (Bytes rest = *entry; !rest.empty();) {
    const auto* file = reinterpret_cast<const ClassFile*>(rest.data());
    mapped_.emplace(file->name(), file);
    rest = rest.subspan(file->block().size() + paddingAfter(file->block()));
  }
}

const ClassFile* ParsedClasses::find(std::string_view name) const {
  const auto found = mapped_.find(name);
  return found == mapped_.end() ? nullptr : found->second;
}

void ParsedClasses::offer(Bytes classFile) {
  const std::scoped_lock lock(mutex_);
  if (!draft_) return;
  // Parsed apart from the class that is being loaded, which an agent may yet rewrite.
  Arena scratch;
  try {
    const ParseOptions options{.checkFormat = false,
                               .honourHints = true,
                               .newestVersion = library::release.newestClassFile};
    const Bytes block = ClassFile::parse(classFile, scratch, options).block();
    constexpr std::array<uint8_t, alignof(ClassFile)> kZeros{};
    draft_->append(block);
    draft_->append(std::span(kZeros).first(paddingAfter(block)));
  } catch (const ClassFileError&) {
    return;  // loading it will say why
  }
  if (++offered_ == kMostClasses) saveLocked();
}

void ParsedClasses::save() {
  const std::scoped_lock lock(mutex_);
  saveLocked();
}

void ParsedClasses::saveLocked() {
  if (draft_) cache()->store.write(kKind, cache()->platform, draft_->bytes());
  draft_.reset();
}

}  // namespace breve::runtime
