// Global roots of one strength. Only this table assigns them, so it knows those that can refer to a
// young object: the ones assigned since the last collection, and those that were young then.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/side_table.h"
#include "vm/model/handle.h"

namespace breve {

class RootTable {
 public:
  // Throws std::bad_alloc when the table is full.
  Handle add(Object* object);
  void remove(Handle root);
  void refill(Handle root, Object* object);
  bool contains(Handle handle) const {
    return addressOf(handle.place()) - addressOf(places_.data()) < capacity_ * sizeof(Object*);
  }

  // Visits the next few roots from `position` on, and moves that. False if there were none.
  bool visitSome(size_t& position, FunctionRef<void(Object*)> visit);

  // These need the world stopped.
  void visitAll(RootVisitor visit);
  void visitRecent(RootVisitor visit);
  void keepRecent(FunctionRef<bool(Object*)> isYoung);

 private:
  static constexpr size_t kMostRoots = size_t{1} << 27;
  static constexpr size_t kMappableBytesPerRoot = 512;

  void assign(uint32_t index, Object* object);

  const size_t capacity_ = std::min(kMostRoots, mappableBytes() / kMappableBytesPerRoot);
  Mutex<LockRank::kGlobalRoots> mutex_;
  SideTable<Object*> places_{capacity_, Access::kNone};  // a free one holds null
  size_t opened_ = 0;
  std::vector<uint32_t> free_;
  std::vector<uint32_t> recent_;
  std::vector<bool> isRecent_;  // for each place that was ever used
};

RootTable& globalRoots(Strength strength);

}  // namespace breve
