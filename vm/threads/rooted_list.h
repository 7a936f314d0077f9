// Any number of roots, for the length of a scope. The lists of a thread nest, and only the newest
// may grow.
#pragma once

#include <deque>
#include <vector>

#include "vm/threads/thread.h"

namespace breve {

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

}  // namespace breve
