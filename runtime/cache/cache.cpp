#include "runtime/cache/cache.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "jit/assembler/macro_assembler.h"
#include "runtime/cache/boot_image.h"
#include "runtime/cache/checked_classes.h"
#include "runtime/cache/hot_methods.h"
#include "runtime/cache/saved_code.h"
#include "runtime/process/configuration.h"
#include "vm/base/events.h"
#include "vm/methods/directives.h"
#include "vm/methods/tuning.h"

// The linker's hash of this library, in an ELF note (see build_id.ld).
extern "C" [[gnu::visibility("hidden")]] const uint8_t kBuildIdBegin, kBuildIdEnd;

namespace breve::runtime {
namespace {

SavedCode* savedCode = nullptr;
CheckedClasses* checkedClasses = nullptr;
HotMethods* hotMethods = nullptr;
constinit std::atomic<RecordTable*> instrumented = nullptr;

// Identifies the JDK by the status of its image, not by content: any write changes a file's ctime.
std::optional<Digest> identifyJdk(const Jdk& jdk) {
  struct stat status{};
  if (stat((jdk.root / "lib/modules").c_str(), &status) != 0) return std::nullopt;
  return Digest::of(fmt::format("{} {} {} {} {}.{} {}.{}", jdk.root.native(), jdk.version,
                                status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                status.st_ctim.tv_nsec));
}

// The main class or jar, without arguments. The folder is left out, so that a jar that is moved
// still finds its entries.
std::string_view programName(const Options& options) {
  const std::string_view path = options.command().substr(0, options.command().find(' '));
  return path.substr(path.rfind('/') + 1);
}

// Whether saved profiles apply. Any other mode is there to test or measure a tier, and must do the
// same in every run.
bool compilesAsUsual() {
  return settings.topTier == Tier::kOptimizer && !tuning::isEager() && settings.inlineCaches &&
         settings.backgroundCompilation && !settings.countCompiledCalls && compileCommands.empty();
}

// Code made for a test of the optimizer, under compile commands or for other field offsets is not
// what an ordinary run wants, nor the reverse.
bool makesUsualCode() {
  return !tuning::isEager() && !jit::assemblerSwitches.baselineCpu && compileCommands.empty() &&
         settings.restrictContended;
}

bool laysOutLibraryAsUsual() {
  return settings.enableContended && settings.contendedPadding == Settings().contendedPadding;
}

const Cache* openCache() {
  const Options& options = configuration().options;
  if (!options.usesCache) {
    publish(CacheConsulted{"the cache", CacheOutcome::kNotUsed, "-Xshare:off"});
    return nullptr;
  }
  if (!laysOutLibraryAsUsual()) {
    publish(CacheConsulted{"the cache", CacheOutcome::kNotUsed, "options change @Contended"});
    return nullptr;
  }
  const size_t capacity = options.cacheCapacity.value_or(Store::kDefaultCapacity);
  std::error_code error;
  std::optional<Store> store =
      options.cacheHome.empty()
          ? Store::open(capacity)
          : Store::openIn(std::filesystem::absolute(options.cacheHome, error), capacity);
  if (!store) return nullptr;
  const std::optional<Digest> jdk = identifyJdk(configuration().jdk);
  if (!jdk) {
    publish(CacheConsulted{"the cache", CacheOutcome::kNotUsed, "the JDK cannot be identified"});
    return nullptr;
  }
  // Sizes of objects, and machine code, depend on the shift.
  const Digest platform = Digest::of(std::span(&kBuildIdBegin, &kBuildIdEnd))
                              .then(*jdk)
                              .then(Digest::of(std::to_string(referenceShift)));
  return new Cache{*std::move(store), Store::ofInstallation(configuration().breve.images()),
                   platform, platform.then(Digest::of(programName(options)))};
}

}  // namespace

const Cache* cache() {
  static const Cache* const instance = openCache();
  return instance;
}

BootImage& bootImage() {
  static BootImage instance;
  return instance;
}

RecordTable* instrumentedLibrary() {
  if (cache() == nullptr || !configuration().options.patches.empty()) return nullptr;
  static RecordTable* const table = instrumented = new RecordTable("instrumented");
  return table;
}

void startRecollecting() {
  if (cache() == nullptr) return;
  settings.identifiesClasses = true;
  if (settings.verification == Verification::kAll) {
    publish(CacheConsulted{"saved classes", CacheOutcome::kNotUsed, "-Xverify:all"});
  } else {
    recollection = checkedClasses = new CheckedClasses;
    if (makesUsualCode()) jit::codeArchive = savedCode = new SavedCode;
  }
  if (!compilesAsUsual()) {
    publish(CacheConsulted{"profiles", CacheOutcome::kNotUsed, "options choose how to compile"});
    return;
  }
  foresight = hotMethods = new HotMethods;
  subscribe([](const Event& event) { hotMethods->learnFrom(event); });
}

void saveWhatWasLearned() {
  bootImage().save();
  if (savedCode != nullptr) savedCode->save();
  if (checkedClasses != nullptr) checkedClasses->save();
  if (hotMethods != nullptr) hotMethods->save();
  if (RecordTable* table = instrumented) table->save();
}

}  // namespace breve::runtime
