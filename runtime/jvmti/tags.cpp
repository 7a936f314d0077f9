#include "runtime/jvmti/tags.h"

#include <mutex>

#include "runtime/jvmti/event_control.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"

namespace breve::runtime::jvmti {

void Tags::retire(const Entry& entry) {
  if (isActive(JVMTI_EVENT_OBJECT_FREE)) freed_.push_back(entry.tag);
  freeGlobalRoot(entry.object);
}

void Tags::insert(const Entry& entry) {
  Object* object = entry.object.get();
  if (object == nullptr) {
    retire(entry);
    return;
  }
  // An old object that has died may still hold the address.
  if (const auto [place, isNew] = entries_.try_emplace(object, entry); !isNew)
    retire(std::exchange(place->second, entry));
  if (isYoung(object)) youngKeys_.push_back(object);
}

void Tags::catchUp() {
  mutex_.assertHeld();
  if (!areYoungStale_.exchange(false)) return;
  std::vector<Entry> moved;
  if (areAllStale_.exchange(false)) {
    for (const auto& [key, entry] : std::exchange(entries_, {})) moved.push_back(entry);
  }
  for (Object* key : std::exchange(youngKeys_, {})) {
    if (auto found = entries_.extract(key)) moved.push_back(found.mapped());
  }
  for (const Entry& entry : moved) insert(entry);
}

jlong Tags::get(Object* object) {
  const std::scoped_lock lock(mutex_);
  catchUp();
  const auto found = entries_.find(object);
  return found != entries_.end() && found->second.object.get() == object ? found->second.tag : 0;
}

void Tags::set(Object* object, jlong tag) {
  const std::scoped_lock lock(mutex_);
  catchUp();
  const auto found = entries_.find(object);
  if (found == entries_.end() || found->second.object.get() != object) {
    if (tag != 0) insert({newGlobalRoot(object, Strength::kWeak), tag});
  } else if (tag != 0) {
    found->second.tag = tag;
  } else {
    freeGlobalRoot(found->second.object);
    entries_.erase(found);
  }
}

void Tags::forEach(FunctionRef<void(Object*, jlong tag)> visit) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, entry] : entries_) {
    if (entry.object) visit(entry.object.get(), entry.tag);
  }
}

void Tags::clear() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, entry] : std::exchange(entries_, {})) freeGlobalRoot(entry.object);
  youngKeys_.clear();
}

std::vector<jlong> Tags::takeFreed() {
  const std::scoped_lock lock(mutex_);
  catchUp();
  return std::exchange(freed_, {});
}

// No other thread uses the table meanwhile.
bool Tags::noteCollection(CollectionKind kind) {
  const bool isYoungOnly = kind == CollectionKind::kYoung || kind == CollectionKind::kCards;
  if (entries_.empty() || (isYoungOnly && youngKeys_.empty())) return false;
  if (!isYoungOnly) areAllStale_ = true;
  areYoungStale_ = true;
  return true;
}

}  // namespace breve::runtime::jvmti
