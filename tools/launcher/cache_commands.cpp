#include "tools/launcher/cache_commands.h"

#include <fmt/core.h>

#include <map>

#include "runtime/cache/store.h"
#include "vm/base/events.h"

namespace breve::tools {
namespace {

using runtime::Store;

struct Total {
  size_t entries = 0;
  size_t bytes = 0;

  void add(const Store::File& file) {
    ++entries;
    bytes += file.size;
  }
};

double mebibytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

std::optional<Store> openStore() {
  subscribe([](const Event& event) {
    const auto* note = std::get_if<CacheConsulted>(&event);
    if (note != nullptr && note->outcome == CacheOutcome::kNotUsed) {
      fmt::print(stderr, "Error: {} is not used: {}\n", note->subject, note->detail);
    }
  });
  return Store::open();
}

}  // namespace

int describeCache() {
  const std::optional<Store> store = openStore();
  if (!store) return 1;
  Total whole;
  std::map<std::string, Total> byKind;
  for (const Store::File& file : store->files()) {
    whole.add(file);
    byKind[file.name.substr(0, file.name.find('-'))].add(file);
  }
  fmt::print("folder: {}\nentries: {}\nsize: {:.1f} MiB of {:.0f} MiB\n", store->folder(),
             whole.entries, mebibytes(whole.bytes), mebibytes(store->capacity()));
  for (const auto& [kind, total] : byKind) {
    fmt::print("  {:<10}{:>5}{:>9.1f} MiB\n", kind, total.entries, mebibytes(total.bytes));
  }
  return 0;
}

int clearCache() {
  const std::optional<Store> store = openStore();
  if (!store) return 1;
  if (store->shrinkTo(0)) return 0;
  fmt::print(stderr, "Error: some entries in {} cannot be removed\n", store->folder());
  return 1;
}

}  // namespace breve::tools
