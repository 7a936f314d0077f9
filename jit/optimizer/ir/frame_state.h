// What the interpreter would hold at a point of optimized code, so that deoptimization can go on
// from there.
#pragma once

#include <cstdint>
#include <span>

#include "vm/model/member.h"

namespace breve::jit {

struct Node;

// The method being compiled, or one that is inlined in it.
struct Scope {
  Method* method;
  const Scope* parent;
  uint32_t callerBci;
  uint32_t index;
};

// One interpreter frame; see FrameImage. A dead slot is null.
struct FrameState {
  const Scope* scope;
  uint32_t bci;
  bool awaitsResult;
  FrameState* parent;
  std::span<Node*> values;
  uint64_t visitedIn = 0;  // see StateVisitor
};

// The contents, at one point, of an object that escape analysis has removed.
struct VirtualObject {
  struct Member {
    uint32_t offset;
    BasicType type;
  };

  Node* allocation;  // an op::RemovedObject
  std::span<const Member> members;
  std::span<Node*> values;  // one for each member, and then how often its monitor is entered
  VirtualObject* next;
};

}  // namespace breve::jit
