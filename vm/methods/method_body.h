// What a method needs once it runs: its code, call sites and counters. Made at the first call, in
// the class's arena. A method without bytecode has a body whose locals are its arguments.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "vm/classfile/instruction.h"
#include "vm/methods/call_site.h"
#include "vm/model/class.h"

namespace breve {

struct SuspensionPoint;
struct Profile;

// Threads may lose each other's counts, which is cheaper than sharing them exactly.
class Counter {
 public:
  uint32_t get() const { return value_.load(std::memory_order_relaxed); }
  void set(uint32_t value) { value_.store(value, std::memory_order_relaxed); }
  uint32_t increment() {
    const uint32_t next = get() + 1;
    set(next);
    return next;
  }

 private:
  std::atomic<uint32_t> value_ = 0;
};

template <typename T>
struct NearSpan {
  Near<T> first;
  uint32_t size = 0;

  NearSpan() = default;
  NearSpan(std::span<T> elements)
      : first(elements.data()), size(static_cast<uint32_t>(elements.size())) {}
  std::span<T> get() const { return {first.get(), size}; }
};

struct MethodBody {
  Counter calls;
  Counter callLimit;  // at which the method's tier is reconsidered
  Counter loops;      // backward branches taken
  Counter loopLimit;

  // The interpreter's copy of the bytecode, instruction for instruction. An invoke's operand there
  // is the index of its call site.
  Near<uint8_t> quickened;
  Near<Class> source;  // Method::source, at hand for the interpreter
  NearSpan<CallSite> sites;
  uint32_t maxLocals = 0;
  uint32_t maxStack = 0;  // with room for an appendix

  NearSpan<const uint8_t> bytecode;  // without jsr and ret
  NearSpan<ExceptionHandler> handlers;
  NearSpan<Kind> parameters;   // with the receiver
  Near<uint32_t> originalBci;  // null unless subroutines were expanded
  Near<Profile> profile;
  Near<void> compiled;  // the Engine's
  Near<SuspensionPoint> suspensionPoints;

  // Unsynchronized, uncompiled bytecode, which the interpreter enters by just pushing a frame.
  std::atomic<bool> isPlain = false;
  std::atomic<bool> isWarm = false;
  std::atomic<bool> isRefused = false;  // by the compiler, for good
  // Its code was evicted from a full code cache, or did not get in.
  std::atomic<bool> hasLackedRoom = false;
  // A debugger is to hear of what its frames do, so it is only interpreted. Changes only while the
  // world is stopped.
  bool isWatched = false;
  // False if its monitors could not be shown to pair up. Then it is only ever interpreted, and has
  // one more local: see vm/interpreter/unstructured_locking.h.
  bool hasStructuredLocking = true;

  uint32_t heldMonitorsLocal() const { return maxLocals - 1; }
  Instruction instructionAt(uint32_t bci) const { return {bytecode.get(), bci}; }
  CallSite& siteAt(uint32_t bci) const {
    return sites.first.get()[readU16(quickened.get() + bci + 1)];
  }
};

MethodBody& makeBody(Method& method);
// Writes the interpreter's copy of the bytecode afresh, as it is before any instruction has run.
void resetQuickened(const Method& method, MethodBody& body);

// Whether MethodBody::isPlain holds while the method has no code.
bool canBePlain(const Method& method, const MethodBody& body);

// Not a safepoint.
inline MethodBody& bodyOf(Method& method) {
  MethodBody* body = method.body.acquire();
  return body != nullptr ? *body : makeBody(method);
}

// The bytecode of Object::<init>, a bare return, never runs. A call of it is what makes an object
// finalizable (JLS 12.6.1).
inline bool isObjectConstructor(const Method& method) {
  return method.holder->superclass == nullptr && method.isConstructor();
}

// The offset in the class file, which differs from `bci` where subroutines were expanded.
uint32_t classFileBci(const Method& method, uint32_t bci);
// -1 if it is unknown, -2 in a native method.
int32_t lineNumberAt(const Method& method, uint32_t bci);

}  // namespace breve
