#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// Keeps every step constant in time. The oldest entry gives way.
constexpr size_t kMostEntries = 40;

// What existed before an object was allocated is another object.
bool areDistinct(const Node& a, const Node& b) {
  const auto precedes = [](const Node& older, const Node& allocation) {
    return allocation.isAllocation() &&
           (older.isFloating() || older.isAllocation() || older.id < allocation.id);
  };
  return &a != &b && (precedes(a, b) || precedes(b, a));
}

}  // namespace

KnownMemory::Entry KnownMemory::placeOf(const Node& access) {
  const bool isField = access.access() == Access::kField;
  return {access.inputs[0],
          access.index(),
          isField ? access.subject : nullptr,
          static_cast<int32_t>(access.value),
          access.memoryType,
          false,
          nullptr};
}

Node* KnownMemory::find(const Node& access) const {
  const Entry wanted = placeOf(access);
  for (const Entry& entry : entries_) {
    if (entry.base == wanted.base && entry.offset == wanted.offset && entry.index == wanted.index &&
        entry.field == wanted.field && entry.type == wanted.type) {
      return entry.value;
    }
  }
  return nullptr;
}

void KnownMemory::remember(const Node& access, Node* value) {
  if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
  Entry& entry = entries_.emplace_back(placeOf(access));
  entry.value = value;
  entry.isImmutable = entry.field != nullptr && Inquiry::isImmutable(access.about<Field>());
}

void KnownMemory::forgetAliasesOf(const Node& store) {
  const Entry written = placeOf(store);
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.field != written.field || areDistinct(*entry.base, *written.base)) return false;
    if (entry.field != nullptr) return true;
    const bool isOtherElement = entry.index == written.index && entry.offset != written.offset;
    return entry.type == written.type && !isOtherElement;
  });
}

void KnownMemory::forgetMutable() {
  std::erase_if(entries_, [](const Entry& entry) { return !entry.isImmutable; });
}

void KnownMemory::intersect(const KnownMemory& other) {
  std::erase_if(entries_, [&](const Entry& entry) {
    return std::ranges::find(other.entries_, entry) == other.entries_.end();
  });
}

}  // namespace breve::jit
