// What counting code measures: a profile for each chain of inlined calls from one method, so that
// shared code has one for each of its users. Threads may lose counts.
#pragma once

#include <array>
#include <span>

#include "vm/base/arena.h"
#include "vm/base/function_ref.h"
#include "vm/methods/control_flow.h"
#include "vm/methods/profile.h"

namespace breve::jit {

struct BlockCounts {
  // The two ways of the conditional branch that ends it. A block without one has only passed.
  Counter taken;
  Counter passed;
  uint32_t size;  // in bytes of bytecode
};

// The classes that one call, cast or instanceof has met, or the methods that a handle has called.
struct ClassCounts {
  struct Entry {
    Near<void> key;  // a Class or a Method
    Counter count;

    Class* type() const { return static_cast<Class*>(key.acquire()); }
    Method* method() const { return static_cast<Method*>(key.acquire()); }
  };

  std::array<Entry, 10> entries;  // the first to come
  Entry others;                   // has no key
  Counter nulls;
  uint32_t bci;
  bool countsMethods;
  Near<ClassCounts> next;
};

// One method, as it is called along one chain of call sites.
struct CallingContext {
  Near<const Method> method;  // null once it is unloaded
  uint32_t callerBci;
  Near<const CallingContext> caller;
  Near<CallingContext> firstCallee;
  Near<CallingContext> nextCallee;  // of the same caller
  Counter calls;
  NearSpan<BlockCounts> blocks;  // as in its ControlFlow; none, and no calls, if that is straight
  Near<ClassCounts> firstSite;

  // These two give null for what was not counted.
  CallingContext* calleeAt(uint32_t bci, const Method& callee) const;
  ClassCounts* classesAt(uint32_t bci) const;
  // The bytes of bytecode that have run in it and its callees.
  float work() const;
  GuessPlace placeOf(uint32_t bci) const;
};

class ContextProfile {
 public:
  // `generation` says how many profiles have led up to this one.
  explicit ContextProfile(uint32_t generation);
  ContextProfile(const ContextProfile&) = delete;
  ContextProfile& operator=(const ContextProfile&) = delete;
  ~ContextProfile();

  uint32_t generation() const { return generation_; }
  const CallingContext* root() const { return root_; }

  // For the compiler of the counting code. Each finds what it would make, if that exists. A null
  // `caller` asks for the root. They throw std::bad_alloc.
  CallingContext& enter(CallingContext* caller, uint32_t bci, const Method& callee,
                        const ControlFlow& flow);
  ClassCounts& addSite(CallingContext& context, uint32_t bci, bool countsMethods);

  // Takes the classes that are being unloaded out of all profiles. The world is stopped.
  static void forget(FunctionRef<bool(const Class&)> isDying);

 private:
  const uint32_t generation_;
  Arena arena_;
  CallingContext* root_ = nullptr;
};

}  // namespace breve::jit
