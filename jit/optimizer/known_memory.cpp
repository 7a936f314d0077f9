#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// Keeps every step constant in time. The oldest entry gives way.
constexpr size_t kMostEntries = 40;

// What existed before an object was allocated is another object.
bool areDistinct(const Node& a, const Node& b) {
  const auto precedes = [](const Node& older, const Node& allocation) {
    return allocation.has(kAllocates) &&
           (older.has(kFloats | kAllocates) || older.id < allocation.id);
  };
  return &a != &b && (precedes(a, b) || precedes(b, a));
}

}  // namespace

KnownMemory::Entry KnownMemory::placeOf(const Node& access) {
  const Place& place = access.place();
  return {access.inputs[0], access.index(), place.field, place.offset, place.type, false, nullptr};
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

void KnownMemory::rememberField(const Node& object, const Field& field, Node* value) {
  remember(
      {&object, nullptr, &field, static_cast<int32_t>(field.offset), field.type, false, nullptr},
      value);
}

void KnownMemory::remember(Entry place, Node* value) {
  if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
  place.value = value;
  place.isImmutable = place.field != nullptr && Inquiry::isImmutable(*place.field);
  entries_.push_back(place);
}

void KnownMemory::forgetAliasesOf(const Node& store) {
  if (store.place().aliasing == Aliasing::kBytes) {
    std::erase_if(entries_, [](const Entry& entry) {
      return entry.field == nullptr && entry.type != BasicType::kReference;
    });
    return;
  }
  const Entry written = placeOf(store);
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.field != written.field || areDistinct(*entry.base, *written.base)) return false;
    if (entry.field != nullptr) return true;
    const bool isOtherElement =
        !store.place().isVector() && entry.index == written.index && entry.offset != written.offset;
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
