// The table of interned strings. It holds them by weak roots, and drops those that the collector
// has cleared whenever it fills up, so its size follows the strings that are alive.
#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/global_roots.h"
#include "vm/objects/string_content.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

// Room for the constants that a small program resolves.
constexpr size_t kLeastCapacity = 2048;

class StringTable {
 public:
  // Returns the interned string of that content. If there is none, interns and returns `candidate`,
  // unless that is null.
  Object* intern(StringContent content, Object* candidate) {
    // Not String.hashCode, whose collisions are easy to come by.
    const size_t hash = std::hash<std::string_view>()(content.bytes);
    const std::lock_guard lock(mutex_);
    Entry* cleared = nullptr;
    for (size_t probe = hash; !at(probe).isFree(); ++probe) {
      if (at(probe).hash != hash) continue;
      Object* known = at(probe).string.get();
      if (known == nullptr) cleared = &at(probe);
      if (known != nullptr && contentOf(known) == content) return known;
    }
    if (candidate == nullptr) return nullptr;
    // A text that dies and is interned again and again would otherwise leave a long run of entries.
    if (cleared != nullptr) {
      freeGlobalRoot(std::exchange(cleared->string, newGlobalRoot(candidate, Strength::kWeak)));
      return candidate;
    }
    if (used_ >= entries_.size() / 4 * 3) rebuild();
    insert({hash, newGlobalRoot(candidate, Strength::kWeak)});
    return candidate;
  }

 private:
  struct Entry {
    size_t hash = 0;
    Handle string;

    bool isFree() const { return string.place() == nullptr; }
  };

  Entry& at(size_t probe) { return entries_[probe & (entries_.size() - 1)]; }

  void insert(Entry entry) {
    size_t probe = entry.hash;
    while (!at(probe).isFree()) ++probe;
    at(probe) = entry;
    ++used_;
  }

  void rebuild() {
    size_t alive = 0;
    for (const Entry& entry : entries_) alive += entry.string ? 1 : 0;
    const std::vector old = std::exchange(
        entries_, std::vector<Entry>(std::max(kLeastCapacity, std::bit_ceil(2 * alive))));
    used_ = 0;
    for (const Entry& entry : old) {
      if (entry.string) {
        insert(entry);
      } else if (!entry.isFree()) {
        freeGlobalRoot(entry.string);
      }
    }
  }

  Mutex<LockRank::kInternedStrings> mutex_;
  std::vector<Entry> entries_{kLeastCapacity};
  size_t used_ = 0;
};

StringTable& table() {
  static StringTable instance;
  return instance;
}

}  // namespace

Object* internString(Thread& thread, std::string_view utf8) {
  std::string storage;
  const StringContent content = contentOf(utf8, storage);
  if (Object* known = table().intern(content, nullptr)) return known;
  return table().intern(content, newString(thread, content));
}

Object* internString(Thread& /*thread*/, Handle string) {
  return table().intern(contentOf(string.get()), string.get());
}

bool isInterned(Object* string) {
  const NoSafepoint noSafepoint;
  return table().intern(contentOf(string), nullptr) == string;
}

}  // namespace breve
