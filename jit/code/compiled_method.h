// A method's machine code, and what the VM must know to walk and unwind its frames. Those of
// template code are laid out so:
//
//   arguments that did not fit in registers
//   return address
//   caller's frame pointer          <- frame pointer
//   operands, the newest highest
//   the object that a synchronized method has locked
//   locals, from slot 0 upwards     <- slotsOf
//   arguments for callees           <- stack pointer
#pragma once

#include <cstdint>
#include <span>

#include "jit/assembler/operands.h"
#include "jit/code/stubs.h"
#include "vm/methods/method_body.h"

namespace breve::jit {

struct CodeNotes;
struct OptimizedCode;

// A prologue checks the stack after it has taken the frame, so a frame must fit in the stack that
// threads hold back.
inline constexpr uint32_t kLargestFrame = 16 * 1024;

// An index into a frame's locals, lock and operands together.
using FrameSlot = uint32_t;

struct FrameLayout {
  uint32_t locals = 0;
  uint32_t slots = 0;
  uint32_t size = 0;  // in bytes, below the frame pointer

  FrameSlot lockSlot() const { return locals; }
  FrameSlot operandSlot(uint32_t position) const { return locals + 1 + position; }
  Address addressOf(FrameSlot slot) const {
    return {kFramePointer, -static_cast<int32_t>((slots - slot) * sizeof(Slot))};
  }
  Slot* slotsOf(ExitFrame* frame) const { return reinterpret_cast<Slot*>(frame) - slots; }
};

// A reference other than a local: in a slot, or in a saved register. With both, the register is
// only a copy of the slot.
struct Root {
  static constexpr uint16_t kNoSlot = UINT16_MAX;

  uint16_t slot = kNoSlot;
  Register reg = Register::kNone;
};

// Nothing is mapped below this. So an access this near the start of an object can serve as its null
// check, and one further in cannot.
inline constexpr uint32_t kNullRegion = 1 << 20;

enum class SiteKind : uint8_t {
  kCall,
  kSlowPath,   // of template code: it is in the middle of an instruction, or at a poll
  kNullCheck,  // the code just before may fault
  kPrologue,   // the method has not begun: it has no handlers and holds no monitor
};

// A return address.
struct Site {
  uint32_t offset;
  uint32_t bci : 24;
  SiteKind kind : 8;
  uint32_t rootsEnd;  // its roots follow those of the site before
};

// An operand that is not in its own slot while template code makes the call at `bci`.
struct LazyOperand {
  static constexpr uint16_t kConstant = UINT16_MAX;

  uint32_t bci;
  uint16_t position;  // on the operand stack
  uint16_t local;     // of which it is a copy, or kConstant
  int64_t constant;
};

struct EntryPoint {
  uint32_t bci;
  uint32_t offset;
};

// See code_memory.h for where it lies.
struct CompiledMethod {
  Method* method = nullptr;
  std::span<const std::byte> code;
  FrameLayout frame;
  NearSpan<Site> sites;  // by offset
  NearSpan<Root> roots;
  NearSpan<EntryPoint> handlers;       // by bci
  NearSpan<EntryPoint> loops;          // by bci; reached through loopPrologue
  NearSpan<LazyOperand> lazyOperands;  // by bci
  uint32_t loopPrologue = 0;
  bool isStale = false;  // template code that no frame is to go on in
  uint32_t version = 0;
  Near<CompiledMethod> replaced;
  Near<SuspensionPoint> suspensionPoints;  // they share one anchor, which this owns
  Arena* ownArena = nullptr;               // owned
  OptimizedCode* optimized = nullptr;      // owned; null for template code
  const CodeNotes* notes = nullptr;        // owned; null unless a listing was asked for

  Tier tier() const { return optimized == nullptr ? Tier::kTemplate : Tier::kOptimizer; }
  // Whether a frame of a suspended continuation may run it.
  bool mayBeFrozen() const;
  // The first site that ends at or after `address`, or null.
  const Site* siteAt(const std::byte* address) const;
  std::span<const Root> rootsOf(const Site& site) const;
  // Null if there is no entry for that bci.
  const std::byte* find(NearSpan<EntryPoint> entries, uint32_t bci) const;
};

// The method's newest template code, or null.
inline CompiledMethod* currentCode(const Method& method) {
  const MethodBody* body = method.body.acquire();
  return body == nullptr ? nullptr : static_cast<CompiledMethod*>(body->compiled.acquire());
}

}  // namespace breve::jit
