// The optimizer's one way to ask about the heap and the class hierarchy. It records each answer
// that could stop being true, and keeps alive what it has shown for as long as the compilation
// lasts.
//
// Its thread is running and not in a SafeRegion whenever a member is called.
#pragma once

#include <vector>

#include "jit/deopt/dependencies.h"
#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

struct ObjectConstant {
  Handle object;
  Class* owner;                      // from whose constants or statics it was reached
  const Reference* place = nullptr;  // from which code loads it
  uint32_t stableDimensions = 0;     // of an array whose elements never change once they are set
};

class Inquiry {
 public:
  Inquiry(Thread& thread, Graph& graph);
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry();

  Thread& thread() const { return thread_; }

  // The code will name the class, or a method of it.
  const Class& mention(const Class& type);
  Node* classConstant(const Class& type);
  Node* mirrorConstant(const Class& type);
  // `place` lasts as long as `owner` does.
  Node* constantAt(const Reference* place, Class& owner);
  // Null unless the node is a constant that is not null. Stale after a safepoint.
  static Object* objectOf(const Node& node);
  // Null unless the node is the constant mirror of a class.
  static Class* mirroredBy(const Node& node);

  // What a verified value of this descriptor is, in a member of `user`.
  Type declaredType(std::string_view descriptor, const Class& user);
  Type typeOf(const Class& type);

  // The value that this load will always give, or null.
  Node* foldLoad(const Node& load);
  // Whether no code writes the field once it has been read.
  static bool isImmutable(const Field& field);

  // The one method that any receiver of this type selects, or null.
  Method* uniqueTarget(Type receiver, Method& resolved);

  // Whether mutable call sites are taken to keep their targets.
  bool foldsCallSites = true;

  // Gives the constant a place. A safepoint.
  void anchor(const Node& constant);
  Assumptions& assumptions() { return assumptions_; }

 private:
  Handle hold(Object* object);
  Node* objectConstant(Object* object, Class& owner, const Reference* place,
                       uint32_t stableDimensions);
  Node* foldField(const Node& base, Object* object, const Field& field);
  Node* foldElement(const Node& load, Object* array);
  Node* valueAt(const void* place, BasicType type, Class& owner, uint32_t stableDimensions);

  Thread& thread_;
  Graph& graph_;
  const size_t firstLocalReference_;
  std::vector<Node*> objects_;
  Assumptions assumptions_;
};

}  // namespace breve::jit
