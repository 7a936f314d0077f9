// Steps for branches, calls and returns.
#pragma once

#include "vm/execution/instructions.h"
#include "vm/interpreter/cursor.h"

namespace breve::interpreter {

inline Next jump(Cursor& at, int32_t distance) {
  at.pc += distance;
  if (distance > 0) return Next::kContinue;
  MethodBody& body = *at.frame->body;
  const bool isDue = body.loops.increment() >= body.loopLimit.get() || at.isPollRequested();
  return isDue ? Next::kLoopCheck : Next::kContinue;
}

// The conditions, in the order of the opcodes: ==, !=, <, >=, >, <=.
template <int kCondition, typename T>
Next branchIf(Cursor& at, T left, T right) {
  const std::array holds = {(left == right), (left != right), (left < right),
                            (left >= right), (left > right),  (left <= right)};
  return holds[kCondition] ? jump(at, readS16(at.pc + 1)) : at.advance(3);
}

template <int kCondition, typename T>
Next compareAndBranch(Cursor& at) {
  const auto right = at.pop<T>();
  return branchIf<kCondition>(at, at.pop<T>(), right);
}

inline Next branchOnSwitch(Cursor& at) {
  const MethodBody& body = *at.frame->body;
  const auto bci = static_cast<uint32_t>(at.pc - body.quickened.get());
  const SwitchTable table = body.instructionAt(bci).switchTable();
  const auto key = at.pop<int32_t>();
  uint32_t index = 0;
  if (table.isDense()) {
    index = static_cast<uint32_t>(key) - static_cast<uint32_t>(table.key(0));
  } else {
    for (uint32_t end = table.size(); index < end;) {
      const uint32_t middle = (index + end) / 2;
      if (table.key(middle) < key) {
        index = middle + 1;
      } else {
        end = middle;
      }
    }
  }
  const bool found = index < table.size() && table.key(index) == key;
  return jump(at,
              static_cast<int32_t>((found ? table.target(index) : table.defaultTarget()) - bci));
}

// The method that a linked site runs for this receiver, or null. Updates the site's inline cache.
inline Method* profiledTarget(const InterpreterFrame& frame, CallSite& site, Class& receiver) {
  if (site.dispatch == Dispatch::kDirect) return site.target;
  if (InlineCache* cache = site.cache.acquire()) {
    for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
      const CacheEntry entry = cache->entries[i].load(std::memory_order_acquire);
      if (entry.receiver != &receiver) continue;
      cache->countCall(i);
      return entry.target;
    }
    if (cache->state.load(std::memory_order_relaxed) == CacheState::kMegamorphic) {
      cache->countCall(InlineCache::kCapacity);
      return selectTarget(site, receiver);
    }
  }
  const bool records = settings.inlineCaches && frame.body->isWarm.load(std::memory_order_relaxed);
  return records ? recordReceiver(*frame.method, site, receiver, Tier::kInterpreter)
                 : selectTarget(site, receiver);
}

template <Opcode kOpcode>
Next invoke(Cursor& at) {
  CallSite& site = at.frame->body->sites.first.get()[at.operand()];
  Method* callee = site.target.acquire();
  if (callee == nullptr) return Next::kSlowPath;
  Slot* arguments = at.top - site.argumentSlots;
  if constexpr (kOpcode != Opcode::kInvokestatic && kOpcode != Opcode::kInvokedynamic) {
    auto* receiver = arguments->as<Object*>();
    callee = receiver == nullptr ? nullptr : profiledTarget(*at.frame, site, *receiver->type);
    if (callee == nullptr) return Next::kSlowPath;
  }
  if constexpr (kOpcode == Opcode::kInvokevirtual || kOpcode == Opcode::kInvokedynamic) {
    if (site.appendix != nullptr) *at.top = Slot::of(loadAt<Object*>(site.appendix));
  }

  at.top = arguments;
  MethodBody* body = callee->body.acquire();
  if (body == nullptr || !body->isPlain.load(std::memory_order_relaxed) ||
      body->calls.get() + 1 >= body->callLimit.get() || !frameFits(*at.thread, *body, arguments) ||
      at.isPollRequested()) {
    at.callee = callee;
    return Next::kCall;
  }
  body->calls.increment();
  at.frame->pc = at.pc;
  at.frame->top = arguments;
  at.frame = &pushFrame(*at.thread, *callee, *body, arguments, at.pc + infoOf(kOpcode).length);
  at.locals = arguments;
  at.top = at.frame->operands();
  at.pc = body->quickened;
  return Next::kContinue;
}

inline Next constructObject(Cursor& at) {
  if (at.peek<Object*>()->type->hasFinalizer) return Next::kSlowPath;
  --at.top;
  return at.advance(3);
}

inline Next returnToCaller(Cursor& at, int resultSlots) {
  const InterpreterFrame& frame = *at.frame;
  // What a constructor wrote to final fields is visible before the object is (JLS 17.5).
  if (resultSlots == 0) std::atomic_thread_fence(std::memory_order_release);
  if (frame.returnPc == nullptr || frame.locked != nullptr) return Next::kSlowPath;
  at.pc = frame.returnPc;
  at.frame = at.thread->topFrame = frame.caller;
  // In a method with no locals the result overwrites the frame, so the frame is read first.
  if (resultSlots != 0) *at.locals = at.top[-resultSlots];
  at.top = at.locals + resultSlots;
  at.locals = at.frame->locals;
  return Next::kContinue;
}

inline Next returnNarrow(Cursor& at) {
  at.push(narrowResult(at.frame->method->result, at.pop<int32_t>()));
  return returnToCaller(at, 1);
}

}  // namespace breve::interpreter
