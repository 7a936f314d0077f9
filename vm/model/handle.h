// How C++ holds references across a safepoint. A function that can reach one takes Handles, and
// may return a bare Object*, which its caller roots before the next.
#pragma once

#include <cassert>

#include "vm/base/function_ref.h"
#include "vm/model/object.h"
#include "vm/model/thread_state.h"

namespace breve {

// Called with each place that holds a reference, which may be null. It may update the place.
using RootVisitor = FunctionRef<void(Object*&)>;

// A place that the collector keeps up to date. It has the representation of a JNI `jobject`.
class Handle {
 public:
  Handle() = default;  // the null reference
  explicit Handle(Object* const* place) : place_(place) {}

  Object* get() const { return place_ == nullptr ? nullptr : *place_; }
  Object* operator->() const { return *place_; }
  Array* array() const { return static_cast<Array*>(get()); }
  explicit operator bool() const { return get() != nullptr; }
  Object* const* place() const { return place_; }

 private:
  Object* const* place_ = nullptr;
};

// A local variable that is a root.
class Rooted : public Handle {
 public:
  explicit Rooted(ThreadState& thread, Object* object = nullptr)
      : Handle(&object_), object_(object), head_(thread.rooted), previous_(head_) {
    head_ = this;
  }
  Rooted(const Rooted&) = delete;
  Rooted& operator=(const Rooted&) = delete;
  ~Rooted() {
    assert(head_ == this && "roots end in the reverse order of their making");
    head_ = previous_;
  }

  void set(Object* object) { object_ = object; }

  static void visitAll(ThreadState& thread, RootVisitor visit) {
    for (Rooted* root = thread.rooted; root != nullptr; root = root->previous_) {
      visit(root->object_);
    }
  }

 private:
  Object* object_;
  Rooted*& head_;
  Rooted* previous_;
};

}  // namespace breve
