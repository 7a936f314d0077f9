// The operations that are the same on every CPU.
#include "jit/assembler/macro_assembler.h"

#include <array>
#include <atomic>
#include <cassert>

#include "jit/assembler/emitter.h"
#include "vm/model/thread_state.h"

namespace breve::jit {
namespace {

// Compiles are short and seldom overlap, so one spare emitter serves all threads.
constinit std::atomic<MacroAssembler::Emitter*> spareEmitter = nullptr;

// An emitter that has grown past this gives its memory back.
constexpr size_t kLargestSpareBuffer = size_t{128} * 1024;

MacroAssembler::Emitter& takeEmitter() {
  MacroAssembler::Emitter* spare = spareEmitter.exchange(nullptr, std::memory_order_acquire);
  return spare != nullptr ? *spare : *new MacroAssembler::Emitter;
}

// Moves between registers of one class that take effect as if all at once.
class ParallelMove {
 public:
  ParallelMove(MacroAssembler& assembler, Register spare) : assembler_(assembler), spare_(spare) {}

  void add(Register destination, Register source) {
    if (destination == source) return;
    pending_.add(destination);
    sourceOf(destination) = source;
  }

  void emit() {
    while (!pending_.isEmpty()) {
      RegisterSet ready = pending_;
      for (const Register destination : pending_) ready.remove(sourceOf(destination));
      if (ready.isEmpty()) breakCycle();
      for (const Register destination : ready) {
        assembler_.move(Kind::kLong, destination, sourceOf(destination));
      }
      pending_ = pending_ - ready;
    }
  }

 private:
  Register& sourceOf(Register destination) { return sources_[indexOf(destination)]; }

  void breakCycle() {
    Register& source = sourceOf(pending_.first());
    assembler_.move(Kind::kLong, spare_, source);
    source = spare_;
  }

  MacroAssembler& assembler_;
  Register spare_;
  RegisterSet pending_;
  std::array<Register, kRegisterCount> sources_{};
};

void passNativeArguments(MacroAssembler& assembler, std::span<const Operand> arguments) {
  ParallelMove general(assembler, kScratch);
  ParallelMove floating(assembler, kFloatScratch);
  size_t generalCount = 0;
  uint32_t nextFloat = kFirstFloatRegister;
  for (const Operand argument : arguments) {
    if (!argument.isRegister()) {
      ++generalCount;
    } else if (isFloat(argument.reg())) {
      floating.add(static_cast<Register>(nextFloat++), argument.reg());
    } else {
      general.add(kNativeArguments.at(generalCount++), argument.reg());
    }
  }
  assert(nextFloat - kFirstFloatRegister <= kFloatArgumentCount);
  general.emit();
  floating.emit();

  generalCount = 0;
  for (const Operand argument : arguments) {
    if (!argument.isRegister()) {
      assembler.move(Kind::kLong, kNativeArguments.at(generalCount++), argument);
    } else if (!isFloat(argument.reg())) {
      ++generalCount;
    }
  }
}

}  // namespace

uint64_t encodingVariant() { return featuresInUse() << 1 | (assemblerSwitches.farForms ? 1 : 0); }

bool addressesCompressed() { return referenceShift <= kLargestFreeShift; }

MacroAssembler::MacroAssembler(bool longBranches) : emitter_(takeEmitter()) {
  emitter_.begin(longBranches || assemblerSwitches.farForms);
}

MacroAssembler::~MacroAssembler() {
  const bool isWorthKeeping = emitter_.bufferCapacity() <= kLargestSpareBuffer;
  delete (isWorthKeeping ? spareEmitter.exchange(&emitter_, std::memory_order_acq_rel) : &emitter_);
}

uint32_t MacroAssembler::offset() const { return emitter_.buffer.offset(); }

uint32_t MacroAssembler::offsetOf(Label label) const { return emitter_.buffer.offsetOf(label); }

MachineCode MacroAssembler::finish() { return emitter_.buffer.finish(); }

bool MacroAssembler::fitsItsBranches() const { return emitter_.buffer.fitsItsFields(); }

Label MacroAssembler::newLabel() { return emitter_.buffer.newLabel(); }

void MacroAssembler::bind(Label label) { emitter_.buffer.bind(label, offset()); }

void MacroAssembler::branchIfStackExhausted(uint32_t needed, Label target) {
  Register lowest = kStackPointer;
  if (needed != 0) {
    lowest = kScratch;
    loadAddress(lowest, {kStackPointer, -static_cast<int32_t>(needed)});
  }
  branch(Condition::kAbove, Kind::kLong,
         Address::at(kThreadRegister, offsetof(ThreadState, stackLimit)), lowest, target);
}

void MacroAssembler::move(Kind kind, Register destination, Operand source) {
  if (source.isRegister()) {
    emitter_.moveRegister(kind, destination, source.reg());
  } else {
    emitter_.moveConstant(kind, destination, source);
  }
}

void MacroAssembler::expand(Register reference) {
  binary(BinaryOperation::kShiftLeft, Kind::kLong, reference, reference, referenceShift);
}

void MacroAssembler::compress(Register reference) {
  binary(BinaryOperation::kShiftRightUnsigned, Kind::kLong, reference, reference, referenceShift);
}

void MacroAssembler::Emitter::moveConstant(Kind kind, Register destination, Operand constant) {
  if (constant.isNumber()) {
    moveNumber(kind, destination, constant.value());
  } else {
    moveSymbol(Kind::kInt, destination, constant);
  }
}

Register MacroAssembler::Emitter::inRegister(Kind kind, Operand operand) {
  if (operand.isRegister()) return operand.reg();
  moveConstant(kind, kSecondScratch, operand);
  return kSecondScratch;
}

void MacroAssembler::callLeaf(Operand function, std::span<const Operand> arguments,
                              Register result) {
  passNativeArguments(*this, arguments);
  if (function.isNumber()) {
    move(Kind::kLong, kScratch, function);
  } else {
    emitter_.moveSymbol(Kind::kLong, kScratch, function);
  }
  call(kScratch);
  if (result == Register::kNone) return;
  move(Kind::kLong, result, isFloat(result) ? kFloatResult : kNativeResults[0]);
}

uint32_t MacroAssembler::callRuntime(const void* stub, std::initializer_list<Operand> arguments,
                                     Register result) {
  size_t count = 0;
  for (const Operand argument : arguments) {
    move(Kind::kLong, kRuntimeArguments.at(count++), argument);
  }
  call(stub);
  const uint32_t returnOffset = offset();
  if (result != Register::kNone) move(Kind::kLong, result, kRuntimeResult);
  return returnOffset;
}

}  // namespace breve::jit
