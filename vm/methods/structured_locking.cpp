#include "vm/methods/structured_locking.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace breve {
namespace {

// Follows references through the locals and the top of the operand stack, within one block.
class BlockTracer {
 public:
  BlockTracer(const MethodBody& body, HeldMonitors atStart)
      : held_(std::move(atStart)), nextValue_(body.maxLocals) {}

  bool holdsAny() const { return !held_.empty(); }

  // False for a monitorexit that may not be of the newest monitor.
  bool apply(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode();
    if (const auto access = instruction.localAccess()) {
      accessLocal(*access);
    } else if (opcode == Opcode::kAconstNull) {
      operands_.push_back(nextValue_++);
    } else if (opcode == Opcode::kDup) {
      const Value top = pop();
      operands_.insert(operands_.end(), 2, top);
    } else if (opcode == Opcode::kMonitorenter) {
      held_.push_back({pop()});
    } else if (opcode == Opcode::kMonitorexit) {
      if (held_.empty() || std::ranges::count(held_.back(), pop()) == 0) return false;
      held_.pop_back();
    } else {
      operands_.clear();
    }
    return true;
  }

  HeldMonitors heldMonitors() const {
    HeldMonitors all;
    for (const std::vector<Value>& values : held_) {
      std::vector<uint32_t>& locals = all.emplace_back();
      for (const Value value : values) {
        if (value < firstNewValue_ && !stored_.contains(value)) locals.push_back(value);
      }
      for (const auto& [local, value] : stored_) {
        if (std::ranges::count(values, value) != 0) locals.push_back(local);
      }
    }
    return all;
  }

 private:
  // What a local held at the start of the block has that local's number.
  using Value = uint32_t;

  Value pop() {
    if (operands_.empty()) return nextValue_++;
    const Value value = operands_.back();
    operands_.pop_back();
    return value;
  }

  void accessLocal(const LocalAccess& access) {
    if (access.kind != Kind::kReference) operands_.clear();
    if (access.use == LocalAccess::Use::kStore) {
      stored_[access.slot] = pop();
      if (slotCount(access.kind) == 2) stored_[access.slot + 1] = nextValue_++;
    } else if (access.kind == Kind::kReference) {
      const auto stored = stored_.find(access.slot);
      operands_.push_back(stored == stored_.end() ? access.slot : stored->second);
    }
  }

  std::vector<std::vector<Value>> held_;  // for each monitor, the values that are its object
  Value nextValue_;
  const Value firstNewValue_ = nextValue_;
  std::map<uint32_t, Value> stored_;  // by local
  std::vector<Value> operands_;       // those that have been pushed since any other instruction
};

class Prover {
 public:
  Prover(const ClassFile& file, const ControlFlow& flow)
      : file_(file), flow_(flow), body_(flow.body()), atStart_(flow.blocks().size()) {}

  bool run() {
    flowTo(0, {});
    while (isStructured_ && !waiting_.empty())
      trace(flow_[waiting_.extract(waiting_.begin()).value()]);
    return isStructured_;
  }

  // After a successful run.
  HeldMonitors heldBefore(uint32_t bci) const {
    const BlockIndex index = flow_.indexContaining(bci);
    BlockTracer tracer(body_, atStart_[static_cast<size_t>(index)].value_or(HeldMonitors()));
    for (uint32_t at = flow_[index].start; at < bci; at = body_.instructionAt(at).nextBci())
      tracer.apply(body_.instructionAt(at));
    return tracer.heldMonitors();
  }

 private:
  void flowTo(uint32_t start, const HeldMonitors& held) {
    std::optional<HeldMonitors>& known = atStart_[static_cast<size_t>(flow_.indexAt(start))];
    bool hasChanged = !known;
    if (!known) known = held;
    isStructured_ &= known->size() == held.size();
    for (size_t i = 0; isStructured_ && i < held.size(); ++i) {
      hasChanged |= std::erase_if((*known)[i], [&](uint32_t local) {
                      return std::ranges::count(held[i], local) == 0;
                    }) != 0;
    }
    if (hasChanged) waiting_.insert(flow_.indexAt(start));
  }

  void throwFrom(uint32_t bci, const HeldMonitors& held) {
    for (const ExceptionHandler& entry : body_.handlers.get()) {
      if (!entry.covers(bci)) continue;
      flowTo(entry.handler, held);
      if (entry.catchType == PoolIndex::kNone ||
          file_.className(entry.catchType) == "java/lang/Throwable")
        return;
    }
    isStructured_ &= held.empty();
  }

  void trace(const Block& block) {
    BlockTracer tracer(body_, *atStart_[static_cast<size_t>(flow_.indexAt(block.start))]);
    std::optional<HeldMonitors> lastThrown;
    for (uint32_t bci = block.start; bci < block.end; bci = body_.instructionAt(bci).nextBci()) {
      const Instruction instruction = body_.instructionAt(bci);
      // A monitorexit that has its monitorenter throws nothing.
      if ((instruction.info().flags & kCanThrow) != 0 &&
          instruction.opcode() != Opcode::kMonitorexit) {
        HeldMonitors held = tracer.heldMonitors();
        if (held != lastThrown) throwFrom(bci, lastThrown.emplace(std::move(held)));
      }
      isStructured_ &= tracer.apply(instruction);
      if (isBetween(instruction.opcode(), Opcode::kIreturn, Opcode::kReturn))
        isStructured_ &= !tracer.holdsAny();
    }
    const HeldMonitors atEnd = tracer.heldMonitors();
    flow_.forEachSuccessor(block, [&](uint32_t start) { flowTo(start, atEnd); });
  }

  const ClassFile& file_;
  const ControlFlow& flow_;
  const MethodBody& body_;
  std::vector<std::optional<HeldMonitors>> atStart_;  // of each block that has been reached
  std::set<BlockIndex> waiting_;
  bool isStructured_ = true;
};

}  // namespace

bool provesStructuredLocking(const ClassFile& file, const ControlFlow& flow) {
  return Prover(file, flow).run();
}

HeldMonitors monitorsHeldAt(const ClassFile& file, const ControlFlow& flow, uint32_t bci) {
  Prover prover(file, flow);
  return prover.run() ? prover.heldBefore(bci) : HeldMonitors();
}

}  // namespace breve
