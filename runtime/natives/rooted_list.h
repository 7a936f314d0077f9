// Any number of roots, for the length of a scope. The lists of a thread nest, and only the newest
// may grow.
#pragma once

#include <span>
#include <vector>

#include "vm/library/names.h"

namespace breve::runtime {

class RootedList {
 public:
  explicit RootedList(Thread& thread) : roots_(thread.localReferences), first_(roots_.size()) {}
  RootedList(const RootedList&) = delete;
  RootedList& operator=(const RootedList&) = delete;
  ~RootedList() { roots_.resize(first_); }

  Handle add(Object* object) { return Handle(&roots_.emplace_back(object)); }

  std::vector<Handle> handles() const {
    std::vector<Handle> all;
    for (size_t i = first_; i < roots_.size(); ++i) all.emplace_back(&roots_[i]);
    return all;
  }

 private:
  std::deque<Object*>& roots_;
  size_t first_;
};

inline Array* newArrayOf(Thread& thread, const LibraryClass& element,
                         std::span<const Handle> objects) {
  Array* array = element.newArray(thread, static_cast<int32_t>(objects.size()));
  for (size_t i = 0; i < objects.size(); ++i) array->put(i, objects[i].get());
  return array;
}

}  // namespace breve::runtime
