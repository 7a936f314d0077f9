// One call of jdk.internal.vm.vector.VectorSupport, through which the Vector API does everything.
// Its last argument is Java code that does the same, and that runs wherever this declines.
//
// Operands are unboxed and the result is boxed again, so that the rest of the builder sees only
// objects. passes/vector_unboxing.cpp then removes the boxes.
#pragma once

#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/ir/vector_class.h"
#include "jit/optimizer/ir/vector_composer.h"

namespace breve::jit {

class VectorCall {
 public:
  VectorCall(Builder& builder, const Method& target, std::span<Node* const> arguments);

  // Pushes the result. False if the classes are not constants, or the CPU cannot do it.
  bool build();

 private:
  std::optional<VectorClass> classAt(size_t position) const;
  // The first number, as JDK 21 and later have it. Negative unless it is a constant.
  int64_t opcode() const;

  // These give null where the call is declined, as the VectorComposer does.
  Node* unbox(Node* object, const std::optional<VectorClass>& expected);
  Node* operand(size_t position) { return unbox(objects_[position], first_); }
  Node* box(const std::optional<VectorClass>& result, Node* vector);
  Node* maskAfter(size_t operands, size_t classPosition = 1);
  Node* boxWhereMasked(size_t operands, Node* vector);
  Node* laneFromBits(Node* bits);
  Node* bitsFromLane(Node* value);

  Node* result();
  Node* broadcast();
  Node* unary();
  Node* binary(Node* left, Node* right);
  Node* reduce();
  Node* reduceMask();
  Node* test();
  Node* compare();
  Node* extract();
  Node* insert();
  Node* convert();
  Node* shuffleOf(VectorShape shape, Node* indices, bool wraps);
  Node* shuffleIota();
  Node* rearrange(Node* source, Node* indices, size_t maskClass);
  Node* compress();

  struct Access {
    Place place;
    Node* index;
  };
  Access accessOf(VectorShape stored, Node* container);
  Node* load();
  Node* loadMasked();
  Node* store();
  Node* storeMasked();

  Builder& builder_;
  const Method& target_;
  VectorComposer compose_;
  // The arguments, sorted by type. That leaves each in the same position on every JDK.
  std::vector<Node*> classes_;
  std::vector<Node*> numbers_;
  std::vector<Node*> objects_;
  std::optional<VectorClass> first_;
  VectorShape shape_;  // of `first_`
};

}  // namespace breve::jit
