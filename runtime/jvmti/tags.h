// The numbers that one agent has attached to objects. They keep no object alive.
//
// The table is keyed by address, so tagging changes nothing in an object and works while the world
// is stopped. It catches up with the collector at its next use, and after a young collection only
// for the objects that were young. The caller is running, and no function is a safepoint.
#pragma once

#include <jni.h>

#include <atomic>
#include <unordered_map>
#include <vector>

#include "vm/base/events.h"
#include "vm/base/function_ref.h"
#include "vm/base/mutex.h"
#include "vm/model/handle.h"

namespace breve::runtime::jvmti {

class Tags {
 public:
  // Zero stands for no tag.
  jlong get(Object* object);
  void set(Object* object, jlong tag);
  void forEach(FunctionRef<void(Object*, jlong tag)> visit);
  void clear();

  // The tags of the objects that have died since the last call.
  std::vector<jlong> takeFreed();

  // In the pause. Returns whether a tagged object may have died.
  bool noteCollection(CollectionKind kind);

 private:
  struct Entry {
    Handle object;  // a weak root
    jlong tag;
  };

  void catchUp();
  void insert(const Entry& entry);
  void retire(const Entry& entry);

  Mutex<LockRank::kObjectTags> mutex_;
  std::unordered_map<Object*, Entry> entries_;
  std::vector<Object*> youngKeys_;
  std::vector<jlong> freed_;
  std::atomic<bool> areYoungStale_ = false;
  std::atomic<bool> areAllStale_ = false;
};

}  // namespace breve::runtime::jvmti
