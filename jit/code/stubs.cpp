#include "jit/code/stubs.h"

#include <cassert>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/code_cache.h"
#include "vm/model/thread_state.h"

namespace breve::jit {
namespace {

constexpr int32_t kWord = sizeof(uint64_t);
constexpr RegisterSet kAllRegisters = kGeneralRegisters | kFloatRegisters;

constexpr Address kCompiledExit{kThreadRegister, offsetof(ThreadState, compiledExit)};
constexpr Address kPendingException{kThreadRegister, offsetof(ThreadState, pendingException)};

// In enterCompiled's frame, below the registers that C preserves.
constexpr Address kExitBeforeEntry{kFramePointer, -kWord*(kNativePreserved.size() + 1)};

// Jumped to with a stub's frame still standing, as `unwind` may update the registers saved there.
constinit const void* unwindStub = nullptr;

constexpr uint32_t frameSizeFor(size_t bytes) { return (bytes + 15) & ~size_t{15}; }

constexpr RegisterSet savedFor(Preserve preserve) {
  return preserve == Preserve::kAllRegisters ? kAllRegisters : RegisterSet{};
}

constexpr Register floatArgument(uint32_t index) {
  return static_cast<Register>(kFirstFloatRegister + index);
}

// Saved registers lie just below the frame pointer, the lowest number first.
constexpr Address placeOf(Register reg, RegisterSet saved) {
  const RegisterSet lower{(uint64_t{1} << indexOf(reg)) - 1};
  return {kFramePointer, -kWord * ((saved & lower).size() + 1)};
}

void save(MacroAssembler& assembler, RegisterSet registers) {
  for (const Register reg : registers) {
    assembler.store(BasicType::kLong, placeOf(reg, registers), reg);
  }
}

void restore(MacroAssembler& assembler, RegisterSet registers) {
  for (const Register reg : registers) {
    assembler.load(BasicType::kLong, reg, placeOf(reg, registers));
  }
}

// Calls `visit` with each argument register and its offset in Arguments.
template <typename Visitor>
void forEachArgumentRegister(Visitor visit) {
  for (size_t i = 0; i < kGeneralArguments.size(); ++i) {
    visit(kGeneralArguments[i], offsetof(Arguments, general) + i * kWord);
  }
  for (size_t i = 0; i < kFloatArgumentCount; ++i) {
    visit(floatArgument(i), offsetof(Arguments, floating) + i * kWord);
  }
}

void returnUnlessExceptionIsPending(MacroAssembler& assembler, RegisterSet saved) {
  const Label pending = assembler.newLabel();
  assembler.branch(Condition::kNotEqual, Kind::kReference, kPendingException, 0, pending);
  restore(assembler, saved);
  assembler.leaveFrameAndReturn();
  assembler.bind(pending);
  assembler.jump(unwindStub);
}

const void* generateUnwind(const StubCallbacks& callbacks) {
  MacroAssembler assembler;
  assembler.store(BasicType::kLong, kCompiledExit, kFramePointer);
  assembler.callLeaf(reinterpret_cast<const void*>(callbacks.unwind), {kThreadRegister},
                     kFramePointer);
  assembler.jump(kNativeResults[1]);
  return installStub(assembler, "unwind");
}

// The registers that brought enterCompiled's own arguments are free by now.
void copyStackArguments(MacroAssembler& assembler, Register arguments) {
  constexpr Register kCount = kNativeArguments[0];
  constexpr Register kSource = kNativeArguments[1];
  constexpr Register kValue = kNativeArguments[2];
  const Label next = assembler.newLabel();
  const Label done = assembler.newLabel();
  assembler.load(BasicType::kLong, kCount, Address::at(arguments, offsetof(Arguments, stackCount)));
  assembler.branch(Condition::kEqual, Kind::kLong, kCount, 0, done);
  assembler.loadAddress(kValue, {.offset = 15, .index = kCount, .shift = 3});
  assembler.binary(BinaryOperation::kAnd, Kind::kLong, kValue, kValue, -16);
  assembler.extendFrame(kValue);
  assembler.load(BasicType::kLong, kSource, Address::at(arguments, offsetof(Arguments, stack)));
  assembler.bind(next);
  assembler.binary(BinaryOperation::kSubtract, Kind::kLong, kCount, kCount, 1);
  assembler.load(BasicType::kLong, kValue, {kSource, 0, kCount, 3});
  assembler.store(BasicType::kLong, {kStackPointer, 0, kCount, 3}, kValue);
  assembler.branch(Condition::kNotEqual, Kind::kLong, kCount, 0, next);
  assembler.bind(done);
}

void generateEntry(Stubs& stubs) {
  constexpr Register kCode = kCallTemporaries[0];
  constexpr Register kArguments = kCallTemporaries[1];
  constexpr uint32_t kFrameSize = frameSizeFor(-kExitBeforeEntry.offset);
  MacroAssembler assembler;
  assembler.enterFrame(kFrameSize);
  save(assembler, kNativePreserved);
  assembler.move(Kind::kLong, kThreadRegister, kNativeArguments[0]);
  assembler.move(Kind::kLong, kMethodRegister, kNativeArguments[1]);
  assembler.move(Kind::kLong, kCode, kNativeArguments[2]);
  assembler.move(Kind::kLong, kArguments, kNativeArguments[3]);
  assembler.load(BasicType::kLong, kNativeArguments[0], kCompiledExit);
  assembler.store(BasicType::kLong, kExitBeforeEntry, kNativeArguments[0]);

  copyStackArguments(assembler, kArguments);
  forEachArgumentRegister([&](Register reg, size_t offset) {
    assembler.load(BasicType::kLong, reg, Address::at(kArguments, offset));
  });
  assembler.call(kCode);
  const uint32_t returnOffset = assembler.offset();

  assembler.resumeFrame(kFrameSize);
  assembler.move(Kind::kLong, kNativeResults[0], kGeneralResult);
  assembler.move(Kind::kLong, kNativeResults[1], kFloatResult);
  restore(assembler, kNativePreserved);
  assembler.leaveFrameAndReturn();

  const std::byte* code = installStub(assembler, "enterCompiled");
  stubs.enterCompiled = reinterpret_cast<decltype(stubs.enterCompiled)>(nearAddress(code));
  stubs.returnToEntry = code + returnOffset;
}

const void* generateInterpreterEntry(const StubCallbacks& callbacks) {
  constexpr Register kTemporary = kCallTemporaries[0];
  MacroAssembler assembler;
  assembler.enterFrame(frameSizeFor(sizeof(Arguments)));
  forEachArgumentRegister([&](Register reg, size_t offset) {
    assembler.store(BasicType::kLong, Address::at(kStackPointer, offset), reg);
  });
  assembler.loadAddress(kTemporary, Address::at(kFramePointer, sizeof(ExitFrame)));
  assembler.store(BasicType::kLong, Address::at(kStackPointer, offsetof(Arguments, stack)),
                  kTemporary);
  assembler.store(BasicType::kLong, kCompiledExit, kFramePointer);
  assembler.callLeaf(reinterpret_cast<const void*>(callbacks.interpret),
                     {kThreadRegister, kMethodRegister, kStackPointer}, kGeneralResult);
  assembler.move(Kind::kLong, kFloatResult, kGeneralResult);
  returnUnlessExceptionIsPending(assembler, {});
  return installStub(assembler, "interpreterEntry");
}

}  // namespace

Stubs generateStubs(const StubCallbacks& callbacks) {
  unwindStub = generateUnwind(callbacks);
  Stubs stubs{.interpreterEntry = generateInterpreterEntry(callbacks)};
  generateEntry(stubs);
  return stubs;
}

ExitFrame* exitBeforeEntry(const ExitFrame* entryFrame) {
  return reinterpret_cast<ExitFrame* const*>(entryFrame)[kExitBeforeEntry.offset / kWord];
}

const void* runtimeStub(std::string_view name, const void* function, Preserve preserve) {
  assert(unwindStub != nullptr);
  const RegisterSet saved = savedFor(preserve);
  MacroAssembler assembler;
  assembler.enterFrame(stubFrameSize(preserve));
  save(assembler, saved);
  assembler.store(BasicType::kLong, kCompiledExit, kFramePointer);
  for (size_t i = 0; i < kRuntimeArguments.size(); ++i) {
    assembler.move(Kind::kLong, kNativeArguments[i + 1], kRuntimeArguments[i]);
  }
  assembler.callLeaf(function, {kThreadRegister}, kRuntimeResult);
  returnUnlessExceptionIsPending(assembler, saved);
  return installStub(assembler, name);
}

const void* plainDowncallStub(PlainCaller caller, bool returnsInt) {
  MacroAssembler assembler;
  assembler.enterFrame(0);
  assembler.store(BasicType::kLong, kCompiledExit, kFramePointer);
  const auto& given = kGeneralArguments;
  assembler.callLeaf(reinterpret_cast<const void*>(caller),
                     {given[1], given[2], given[3], given[4], given[0], kThreadRegister},
                     kGeneralResult);
  if (returnsInt) assembler.convert(Kind::kLong, Kind::kInt, kGeneralResult, kGeneralResult);
  assembler.leaveFrameAndReturn();
  return installStub(assembler, "call a C function");
}

uint32_t stubFrameSize(Preserve preserve) {
  return frameSizeFor(savedFor(preserve).size() * sizeof(uint64_t));
}

const void* resumingStub(FrameFiller fill, Preserve preserve) {
  MacroAssembler assembler;
  assembler.enterFrame(0);
  assembler.extendFrame(kGeneralArguments[1]);
  assembler.callLeaf(reinterpret_cast<const void*>(fill), {kGeneralArguments[0], kStackPointer},
                     kGeneralResult);
  assembler.move(Kind::kLong, kFloatResult, kGeneralResult);
  assembler.loadAddress(kFramePointer, Address::at(kStackPointer, stubFrameSize(preserve)));
  if (preserve == Preserve::kNothing) {
    // The CPU predicts returns from calls. A jump leaves enterCompiled's to match the frame's own.
    constexpr Register kTarget = kCallTemporaries[0];
    const Label pending = assembler.newLabel();
    assembler.branch(Condition::kNotEqual, Kind::kReference, kPendingException, 0, pending);
    assembler.load(BasicType::kLong, kTarget,
                   Address::at(kStackPointer, offsetof(ExitFrame, returnAddress)));
    assembler.load(BasicType::kLong, kFramePointer,
                   Address::at(kStackPointer, offsetof(ExitFrame, caller)));
    assembler.loadAddress(kStackPointer, Address::at(kStackPointer, sizeof(ExitFrame)));
    assembler.jump(kTarget);
    assembler.bind(pending);
    assembler.jump(unwindStub);
  } else {
    assembler.resumeFrame(stubFrameSize(preserve));
    returnUnlessExceptionIsPending(assembler, savedFor(preserve));
  }
  return installStub(assembler, "resume a frame");
}

uint64_t& savedRegister(ExitFrame* stubFrame, Register reg) {
  assert(kAllRegisters.has(reg));
  return reinterpret_cast<uint64_t*>(stubFrame)[placeOf(reg, kAllRegisters).offset / kWord];
}

}  // namespace breve::jit
