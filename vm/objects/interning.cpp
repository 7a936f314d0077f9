// The table of interned strings. It holds them by weak roots, and drops those that the collector
// has cleared whenever it fills up, so its size follows the strings that are alive.
#include <algorithm>
#include <atomic>
#include <bit>
#include <list>
#include <utility>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/global_roots.h"
#include "vm/objects/string_content.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

// Room for the constants that a small program resolves.
constexpr size_t kLeastCapacity = 2048;

// Open addressing. An entry that is in use never changes, so to find one takes no lock.
class Entries {
 public:
  struct Found {
    Object* string = nullptr;
    Handle cleared;  // a root that had a string of the same hash
  };

  explicit Entries(size_t capacity) : entries_(capacity) {}

  size_t size() const { return used_; }
  bool isFull() const { return used_ >= entries_.size() / 4 * 3; }

  Found find(size_t hash, StringContent content) const {
    Handle cleared;
    for (size_t probe = hash;; ++probe) {
      const Entry& entry = entries_[probe & (entries_.size() - 1)];
      Object* const* root = entry.root.load(std::memory_order_acquire);
      if (root == nullptr) return {nullptr, cleared};
      if (entry.hash != hash) continue;
      Object* known = __atomic_load_n(root, __ATOMIC_ACQUIRE);
      if (known == nullptr) cleared = Handle(root);
      if (known != nullptr && contentOf(known) == content) return {known, {}};
    }
  }

  void insert(size_t hash, Handle root) {
    size_t index = hash & (entries_.size() - 1);
    while (entries_[index].root != nullptr) index = (index + 1) & (entries_.size() - 1);
    entries_[index].hash = hash;
    entries_[index].root.store(root.place(), std::memory_order_release);
    ++used_;
  }

  void forEach(FunctionRef<void(size_t hash, Handle root)> visit) const {
    for (const Entry& entry : entries_) {
      if (entry.root != nullptr) visit(entry.hash, Handle(entry.root));
    }
  }

 private:
  struct Entry {
    size_t hash = 0;
    std::atomic<Object* const*> root = nullptr;
  };

  std::vector<Entry> entries_;
  size_t used_ = 0;
};

class StringTable {
 public:
  // Returns the interned string of that content. If there is none, interns and returns `candidate`,
  // unless that is null.
  Object* intern(StringContent content, Object* candidate) {
    const NoSafepoint noSafepoint;
    // Not String.hashCode, whose collisions are easy to come by.
    const size_t hash = std::hash<std::string_view>()(content.bytes);
    Object* known = current_.load(std::memory_order_acquire)->find(hash, content).string;
    if (known != nullptr || candidate == nullptr) return known;

    const std::lock_guard lock(mutex_);
    const Entries::Found found = generations_.back().find(hash, content);
    if (found.string != nullptr) return found.string;
    // A text that dies and is interned again and again would otherwise leave a long run of entries.
    if (found.cleared.place() != nullptr) {
      refillWeakRoot(found.cleared, candidate);
      return candidate;
    }
    freeOutdated();
    if (generations_.back().isFull()) rebuild();
    generations_.back().insert(hash, newGlobalRoot(candidate, Strength::kWeak));
    return candidate;
  }

 private:
  void rebuild() {
    const Entries& old = generations_.back();
    size_t alive = 0;
    old.forEach([&](size_t /*hash*/, Handle root) { alive += root ? 1 : 0; });
    deadRoots_.reserve(deadRoots_.size() + old.size() - alive);
    Entries& fresh = generations_.emplace_back(std::max(kLeastCapacity, std::bit_ceil(2 * alive)));
    old.forEach([&](size_t hash, Handle root) {
      if (root) {
        fresh.insert(hash, root);
      } else {
        deadRoots_.push_back(root);
      }
    });
    current_.store(&fresh, std::memory_order_release);
    rebuiltAt_ = StoppedWorld::count();
  }

  // Until the world has stopped, another thread may still be searching what a rebuild has left.
  void freeOutdated() {
    if (generations_.size() == 1 || rebuiltAt_ == StoppedWorld::count()) return;
    generations_.erase(generations_.begin(), std::prev(generations_.end()));
    for (const Handle root : std::exchange(deadRoots_, {})) freeGlobalRoot(root);
  }

  Mutex<LockRank::kInternedStrings> mutex_;
  std::list<Entries> generations_;  // the last is the current one
  std::atomic<const Entries*> current_ = &generations_.emplace_back(kLeastCapacity);
  std::vector<Handle> deadRoots_;
  uint64_t rebuiltAt_ = 0;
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

bool isInterned(Object* string) { return table().intern(contentOf(string), nullptr) == string; }

}  // namespace breve
