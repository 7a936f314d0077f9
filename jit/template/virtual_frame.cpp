#include "jit/template/virtual_frame.h"

#include <algorithm>

#include "jit/code/calling_convention.h"

namespace breve::jit {

using Where = Value::Where;

VirtualFrame::VirtualFrame(CodeBuilder& code, const FrameLayout& layout)
    : code_(code),
      layout_(layout),
      stack_(layout.slots - layout.locals + 1),
      registerOfLocal_(layout.locals, Register::kNone) {}

void VirtualFrame::pushValue(const Value& value) {
  stack_[depth_++] = value;
  if (slotCount(value.kind) == 2) stack_[depth_++] = {};
}

void VirtualFrame::push(Kind kind, Register reg, bool isNonNull) {
  use(reg);
  pushValue({.kind = kind, .where = Where::kRegister, .reg = reg, .isNonNull = isNonNull});
}

void VirtualFrame::pushConstant(Kind kind, int64_t bits) {
  pushValue({.kind = kind, .isNonNull = bits != 0, .constant = bits});
}

void VirtualFrame::pushLocal(Kind kind, FrameSlot local, bool isNonNull) {
  pushValue({.kind = kind, .where = Where::kSlot, .isNonNull = isNonNull, .slot = local});
}

Register VirtualFrame::peekRegister() { return toRegister(stack_[topPosition()]); }

Register VirtualFrame::popRegister() {
  const Register reg = peekRegister();
  drop(depth_ - topPosition());
  return reg;
}

Operand VirtualFrame::popOperand() {
  if (!top().isConstant()) return popRegister();
  depth_ = topPosition();
  return stack_[depth_].constant;
}

void VirtualFrame::popInto(Register destination) {
  loadInto(destination, top());
  drop(depth_ - topPosition());
}

void VirtualFrame::drop(uint32_t slots) {
  for (; slots != 0; --slots) release(stack_[--depth_]);
}

void VirtualFrame::shuffle(StackShuffle shuffle) {
  if (shuffle.left.empty()) {
    drop(shuffle.taken);
    return;
  }
  const uint32_t first = depth_ - shuffle.taken;
  for (uint32_t i = first; i < depth_; ++i) {
    if (stack_[i].where == Where::kSlot && !isLocal(stack_[i])) toRegister(stack_[i]);
    if (stack_[i].where == Where::kRegister) reserved_.add(stack_[i].reg);
  }
  for (uint32_t i = first; i < depth_; ++i) release(stack_[i]);
  depth_ = static_cast<uint32_t>(applyShuffle(shuffle, &stack_[depth_]) - stack_.data());
  for (uint32_t i = first; i < depth_; ++i) {
    if (stack_[i].where == Where::kRegister) use(stack_[i].reg);
  }
}

Register VirtualFrame::registerOf(const Value& value) const {
  if (value.where == Where::kRegister) return value.reg;
  if (!isLocal(value)) return Register::kNone;
  const Register reg = registerOfLocal_[value.slot];
  return reg != Register::kNone && cached_[indexOf(reg)].kind == value.kind ? reg : Register::kNone;
}

void VirtualFrame::loadInto(Register destination, const Value& value) {
  if (const Register source = registerOf(value); source != Register::kNone) {
    if (source != destination) code_.move(value.kind, destination, source);
  } else if (value.isConstant()) {
    code_.move(value.kind, destination, value.constant);
  } else {
    code_.load(frameTypeOf(value.kind), destination, layout_.addressOf(value.slot));
  }
}

Register VirtualFrame::toRegister(Value& value) {
  Register reg = registerOf(value);
  if (reg != Register::kNone) {
    reserved_.add(reg);
    return reg;
  }
  if (isLocal(value)) reg = preferredFor(value.slot, value.kind);
  reg = reg != Register::kNone && !reserved_.has(reg) ? claim(reg) : allocate(value.kind);
  loadInto(reg, value);
  if (isLocal(value)) {
    adoptLocal({value.slot, value.kind, reg});
  } else {
    value.where = Where::kRegister;
    value.reg = reg;
    use(reg);
  }
  return reg;
}

void VirtualFrame::storeTo(Address address, Value& value) {
  const RegisterSet reserved = reserved_;
  code_.store(frameTypeOf(value.kind), address,
              value.isConstant() ? Operand(value.constant) : toRegister(value));
  reserved_ = reserved;
}

void VirtualFrame::flush(uint32_t position) {
  Value& value = stack_[position];
  const FrameSlot own = layout_.operandSlot(position);
  if (value.kind == Kind::kVoid || (value.where == Where::kSlot && value.slot == own)) return;
  storeTo(layout_.addressOf(own), value);
  release(value);
  value.where = Where::kSlot;
  value.slot = own;
}

void VirtualFrame::flushOperands() { flushTop(depth_); }

Address VirtualFrame::flushTop(uint32_t slots) {
  for (uint32_t i = depth_ - slots; i < depth_; ++i) flush(i);
  return layout_.addressOf(layout_.operandSlot(depth_ - slots));
}

// Gives the operands that were loaded from a local a place of their own, before it changes.
void VirtualFrame::detachFrom(FrameSlot local) {
  for (uint32_t i = 0; i < depth_; ++i) {
    Value& value = stack_[i];
    if (value.where != Where::kSlot || value.slot != local) continue;
    const RegisterSet reserved = reserved_;
    const Register copy = allocate(value.kind);
    loadInto(copy, value);
    value.where = Where::kRegister;
    value.reg = copy;
    use(copy);
    reserved_ = reserved;
  }
}

Register VirtualFrame::temporary(Kind kind) { return allocate(kind); }

Register VirtualFrame::result(Kind kind, std::optional<FrameSlot> local, Register preferred) {
  if (local) {
    const bool isAliased = std::any_of(
        stack_.data(), stack_.data() + depth_,
        [&](const Value& value) { return value.where == Where::kSlot && value.slot == *local; });
    const Register home = isAliased ? Register::kNone : preferredFor(*local, kind);
    if (home != Register::kNone) return claim(home);
  }
  const bool isSpent = preferred != Register::kNone && isFloat(preferred) == isFloat(kind) &&
                       !used_.has(preferred) && !caching_.has(preferred);
  return isSpent ? preferred : allocate(kind);
}

void VirtualFrame::storeLocal(FrameSlot local) {
  const Kind kind = top().kind;
  Operand value = popOperand();
  detachFrom(local);
  forgetLocal(local);
  const Register home = preferredFor(local, kind);
  if (home != Register::kNone && home != value.reg()) {
    code_.move(kind, claim(home), value);
    value = home;
  }
  code_.store(frameTypeOf(kind), layout_.addressOf(local), value);
  if (value.isRegister() && !caching_.has(value.reg())) adoptLocal({local, kind, value.reg()});
}

void VirtualFrame::incrementLocal(FrameSlot local, int32_t amount) {
  detachFrom(local);
  Value value{.kind = Kind::kInt, .where = Where::kSlot, .slot = local};
  const Register old = toRegister(value);
  const Register next = used_.has(old) ? allocate(Kind::kInt) : old;
  code_.binary(BinaryOperation::kAdd, Kind::kInt, next, old, amount);
  code_.store(BasicType::kInt, layout_.addressOf(local), next);
  adoptLocal({local, Kind::kInt, next});
}

void VirtualFrame::adoptLocal(const CachedLocal& local) {
  forgetLocal(local.slot);
  caching_.add(local.reg);
  cached_[indexOf(local.reg)] = local;
  registerOfLocal_[local.slot] = local.reg;
}

void VirtualFrame::appendCachedLocals(std::vector<CachedLocal>& locals) const {
  for (const Register reg : caching_) locals.push_back(cached_[indexOf(reg)]);
}

void VirtualFrame::reset(std::span<const Kind> operands, std::span<const CachedLocal> locals) {
  drop(depth_);
  for (const Kind kind : operands) {
    stack_[depth_] =
        kind == Kind::kVoid
            ? Value{}
            : Value{.kind = kind, .where = Where::kSlot, .slot = layout_.operandSlot(depth_)};
    ++depth_;
  }
  forgetLocals();
  for (const CachedLocal& local : locals) adoptLocal(local);
}

void VirtualFrame::prefer(std::span<const CachedLocal> locals) {
  preferred_ = locals;
  preferredRegisters_ = {};
  for (const CachedLocal& local : locals) preferredRegisters_.add(local.reg);
}

// kNone if the loop has no register for the local, or an operand has taken it.
Register VirtualFrame::preferredFor(FrameSlot local, Kind kind) const {
  for (const CachedLocal& wish : preferred_) {
    if (wish.slot == local && wish.kind == kind && !used_.has(wish.reg)) return wish.reg;
  }
  return Register::kNone;
}

Register VirtualFrame::claim(Register reg) {
  forgetRegister(reg);
  reserved_.add(reg);
  return reg;
}

Register VirtualFrame::allocate(Kind kind) {
  const RegisterSet available = (isFloat(kind) ? kFloatRegisters : kGeneralRegisters) - reserved_;
  const RegisterSet unused = available - used_;
  const RegisterSet unwanted = unused - preferredRegisters_;
  if (const RegisterSet empty = unwanted - caching_; !empty.isEmpty()) return claim(empty.first());
  if (unused.isEmpty()) return claim(spillOne(available));

  const RegisterSet victims = unwanted.isEmpty() ? unused : unwanted;
  if ((victims - evicted_).isEmpty()) evicted_ = {};
  const Register victim = (victims - evicted_).first();
  evicted_.add(victim);
  return claim(victim);
}

// Frees the register of the operand that will be needed last.
Register VirtualFrame::spillOne(RegisterSet candidates) {
  Register victim = Register::kNone;
  for (uint32_t i = 0; i < depth_; ++i) {
    if (stack_[i].where != Where::kRegister) continue;
    if (victim == Register::kNone && candidates.has(stack_[i].reg)) victim = stack_[i].reg;
    if (stack_[i].reg == victim) flush(i);
  }
  return victim;
}

void VirtualFrame::use(Register reg) {
  ++uses_[indexOf(reg)];
  used_.add(reg);
}

void VirtualFrame::release(const Value& value) {
  if (value.where == Where::kRegister && --uses_[indexOf(value.reg)] == 0) used_.remove(value.reg);
}

void VirtualFrame::forgetRegister(Register reg) {
  if (!caching_.has(reg)) return;
  registerOfLocal_[std::exchange(cached_[indexOf(reg)], {}).slot] = Register::kNone;
  caching_.remove(reg);
}

void VirtualFrame::forgetLocal(FrameSlot local) {
  if (registerOfLocal_[local] != Register::kNone) forgetRegister(registerOfLocal_[local]);
}

void VirtualFrame::forgetLocals() {
  for (const Register reg : caching_) forgetRegister(reg);
}

void VirtualFrame::appendLazyOperands(uint32_t bci, std::vector<LazyOperand>& operands) const {
  for (uint32_t i = 0; i < depth_; ++i) {
    const Value& value = stack_[i];
    if (value.kind == Kind::kVoid || (!value.isConstant() && value.slot == layout_.operandSlot(i)))
      continue;
    assert(value.where != Value::Where::kRegister);
    operands.push_back(
        {bci, static_cast<uint16_t>(i),
         value.isConstant() ? LazyOperand::kConstant : static_cast<uint16_t>(value.slot),
         value.constant});
  }
}

RootSet VirtualFrame::roots() {
  RegisterSet registers;
  for (uint32_t i = 0; i < depth_; ++i) {
    const Value& value = stack_[i];
    if (value.kind != Kind::kReference || value.isConstant()) continue;
    const auto sharesSlot = [&](const Value& other) {
      return other.where == Where::kSlot && other.slot == value.slot;
    };
    if (value.where == Where::kRegister) {
      registers.add(value.reg);
    } else if (!isLocal(value) || std::none_of(stack_.data(), &stack_[i], sharesSlot)) {
      code_.addRoot({.slot = static_cast<uint16_t>(value.slot)});
    }
  }
  for (const Register reg : registers) code_.addRoot({.reg = reg});
  for (const Register reg : caching_ - registers) {
    const CachedLocal& local = cached_[indexOf(reg)];
    if (local.kind == Kind::kReference) code_.addRoot({static_cast<uint16_t>(local.slot), reg});
  }
  return code_.takeRoots();
}

void VirtualFrame::passArguments(uint32_t slots, bool selects) {
  const uint32_t first = depth_ - slots - (selects ? 1 : 0);
  reserved_ = {};
  for (uint32_t i = 0; i < first; ++i) {
    if (stack_[i].where == Where::kRegister) flush(i);
  }

  struct Move {
    Register destination;
    uint32_t position;
  };
  std::array<Move, kGeneralArguments.size() + kFloatArgumentCount + 1> moves;
  size_t count = 0;
  ArgumentPlacer placer;
  for (uint32_t i = first; i < first + slots; i += slotCount(stack_[i].kind)) {
    const ArgumentPlace place = placer.next(stack_[i].kind);
    if (place.isOnStack()) {
      storeTo(place.inCaller(), stack_[i]);
    } else {
      moves[count++] = {place.reg(), i};
    }
  }
  if (selects) moves[count++] = {kMethodRegister, depth_ - 1};

  // A move can go once no other reads its destination. A cycle is broken through memory.
  while (count != 0) {
    const std::span pending(moves.data(), count);
    RegisterSet read;
    for (const Move& move : pending) {
      const Register source = registerOf(stack_[move.position]);
      if (source != Register::kNone && source != move.destination) read.add(source);
    }
    count = 0;
    for (const Move move : pending) {
      if (read.has(move.destination)) {
        moves[count++] = move;
      } else {
        loadInto(move.destination, stack_[move.position]);
      }
    }
    if (count != pending.size()) continue;
    for (const Move& move : pending) {
      if (stack_[move.position].where == Where::kRegister) flush(move.position);
    }
    forgetLocals();
  }
  drop(depth_ - first);
  forgetLocals();
}

}  // namespace breve::jit
