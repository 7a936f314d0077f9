// Control flow, frames, calls, the stubs and the code cache.
#include <gmock/gmock.h>

#include <bit>
#include <csignal>
#include <list>
#include <numeric>
#include <thread>

#include "jit/assembler/decoder.h"
#include "jit/code/code_cache.h"
#include "tests/jit/assembler/machine.h"

namespace breve::jit {
namespace {

using testing::HasSubstr;
using Calls = MachineTest;

INSTANTIATE_TEST_SUITE_P(MacroAssembler, Calls, kAllSwitches, nameOfSwitches);

constexpr RegisterSet kAllRegisters = kGeneralRegisters | kFloatRegisters;
constexpr Register kFirst = kGeneralArguments[0];
constexpr Register kSecond = kGeneralArguments[1];

// What the C++ functions below saw, and what they are to do.
struct Callee {
  std::vector<uint64_t> arguments;
  Register toChange = Register::kNone;
  const std::byte* returnAddress = nullptr;
  const std::byte* handler = nullptr;
  const void* faultStub = nullptr;
} callee;

ThreadState& stateOf(Thread& thread) { return reinterpret_cast<ThreadState&>(thread); }

template <typename Function>
const void* addressOf(Function* function) {
  return reinterpret_cast<const void*>(function);
}

uint64_t runtimeFunction(Thread& thread, uint64_t a, uint64_t b, uint64_t c) noexcept {
  EXPECT_EQ(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) % 16, 0);
  callee.arguments = {a, b, c};
  callee.returnAddress = stateOf(thread).compiledExit->returnAddress;
  if (callee.toChange != Register::kNone)
    ++savedRegister(stateOf(thread).compiledExit, callee.toChange);
  return 0x0123'4567'89ab'cdef;
}

void throwingFunction(Thread& thread) noexcept {
  stateOf(thread).pendingException = reinterpret_cast<Object*>(8);
}

ExitFrame unwindToCaller(Thread& thread) noexcept {
  stateOf(thread).pendingException = nullptr;
  callee.arguments = {savedRegister(stateOf(thread).compiledExit, kSecond)};
  return {stateOf(thread).compiledExit->caller, callee.handler};
}

void emitTraps(MacroAssembler& masm, uint32_t bytes) {
  for (const uint32_t end = masm.offset() + bytes; masm.offset() < end;) masm.trap();
}

TEST_P(Calls, JumpThroughTable) {
  const TestCode code([](MacroAssembler& masm) {
    masm.enterFrame(0);
    std::array<Label, 10> labels{};
    for (Label& label : labels) label = masm.newLabel();
    masm.jumpThroughTable(kFirst, std::span(labels).first(2));
    masm.bind(labels[0]);
    masm.jumpThroughTable(kSecond, std::span(labels).subspan(1));
    for (size_t i = 1; i < labels.size(); ++i) {
      masm.alignLoop();
      masm.bind(labels[i]);
      masm.move(Kind::kDouble, kFloatResult, std::bit_cast<int64_t>(0.1 * static_cast<double>(i)));
      masm.leaveFrameAndReturn();
    }
  });
  for (uint64_t i = 0; i < 9; ++i) {
    EXPECT_EQ(std::bit_cast<double>(enter(code, {.general = {0, i}}).floating),
              0.1 * static_cast<double>(i + 1));
  }
}

TEST_P(Calls, BranchesAndConstantsReachAnyDistance) {
  for (const uint32_t gap : {112U, 116U, 120U, 124U, 128U, 40'000U, 1'100'000U}) {
    const TestCode code([&](MacroAssembler& masm) {
      const Label loop = masm.newLabel();
      const Label test = masm.newLabel();
      masm.enterFrame(0);
      masm.move(Kind::kDouble, kFloatResult, std::bit_cast<int64_t>(0.1));
      masm.bind(loop);
      masm.binary(BinaryOperation::kAdd, Kind::kInt, kFirst, kFirst, 1);
      masm.branch(Condition::kNoBitsShared, Kind::kInt, kFirst, 64, test, Reach::kShort);
      emitTraps(masm, gap);
      masm.bind(test);
      masm.branch(Condition::kLess, Kind::kInt, kFirst, 3, loop);
      masm.branch(Condition::kNoBitsShared, Kind::kInt, kFirst, 8, loop);
      masm.leaveFrameAndReturn();
    });
    const Results results = enter(code);
    EXPECT_EQ(results.general, 8);
    EXPECT_EQ(std::bit_cast<double>(results.floating), 0.1);
  }
}

TEST_P(Calls, FramesOfAnySize) {
  for (const int32_t size : {16, 256, 272, 4096, 4112, 40'000, 600'000}) {
    const TestCode code([&](MacroAssembler& masm) {
      masm.enterFrame(size);
      masm.store(BasicType::kLong, {kFramePointer, -size}, kFirst);
      masm.store(BasicType::kLong, {kStackPointer, size - 8}, kSecond);
      masm.move(Kind::kInt, kSecond, 32);
      masm.extendFrame(kSecond);
      masm.load(BasicType::kLong, kSecond, {kFramePointer, -size});
      masm.resumeFrame(size);
      masm.load(BasicType::kLong, kFirst, {kStackPointer, 0});
      masm.binary(BinaryOperation::kAdd, Kind::kLong, kFirst, kFirst, kSecond);
      masm.load(BasicType::kLong, kSecond, {kFramePointer, -8});
      masm.binary(BinaryOperation::kAdd, Kind::kLong, kFirst, kFirst, kSecond);
      masm.leaveFrameAndReturn();
    });
    EXPECT_EQ(enter(code, {.general = {100, 3}}).general, 203);
  }
}

TEST_P(Calls, StackCheckIsExact) {
  repeat(60, [&] {
    const auto needed = oneOf<int32_t>({0, 16, 4096, 70'000});
    const auto slack = oneOf<int32_t>({-1, 0, 1});
    const Register limit = anyRegister(Kind::kLong);
    expectNothingOf({limit});
    runBranch(slack < 0, [&](MacroAssembler& masm, Label target) {
      masm.loadAddress(limit, {kStackPointer, -needed - slack});
      masm.store(BasicType::kLong, Address::at(kThreadRegister, offsetof(ThreadState, stackLimit)),
                 limit);
      masm.branchIfStackExhausted(needed, target);
    });
  });
}

TEST_P(Calls, CallsAndTailJumps) {
  const TestCode increment([](MacroAssembler& masm) {
    masm.enterFrame(0);
    masm.binary(BinaryOperation::kAdd, Kind::kInt, kFirst, kFirst, 1);
    masm.leaveFrameAndReturn();
  });
  const Address entry{kMethodRegister, 8};
  const TestCode throughEntry([&](MacroAssembler& masm) {
    masm.enterFrame(32);
    masm.leaveFrame();
    masm.jump(entry);
  });
  const TestCode code([&](MacroAssembler& masm) {
    masm.enterFrame(16);
    masm.store(BasicType::kLong, entry, Operand::pointer(increment.start()));
    masm.call(entry);
    masm.call(increment.start());
    masm.call(throughEntry.start());
    masm.leaveFrame();
    masm.jump(increment.start());
  });
  EXPECT_EQ(enter(code).general, 4);
}

TEST_P(Calls, LeafArgumentsMayLieAnywhere) {
  const auto leaf = +[](uint64_t a, double x, uint64_t b, uint64_t c, double y, uint64_t d,
                        uint64_t e, uint64_t f) {
    callee.arguments = {a, std::bit_cast<uint64_t>(x), b, c, std::bit_cast<uint64_t>(y), d, e, f};
    return a + b;
  };
  repeat(500, [&] {
    const auto any = [&] {
      const Register native = kNativeArguments[below(6)];
      return below(3) != 0 ? native : inputOrConstant(Kind::kLong);
    };
    const std::initializer_list<Operand> arguments = {
        any(), input(Kind::kDouble), any(), any(), input(Kind::kDouble), any(), any(), any()};
    std::vector<uint64_t> values;
    for (const Operand argument : arguments) values.push_back(valueOf(Kind::kLong, argument));
    const Register result = anyRegister(Kind::kLong);
    expectNothingOf(kAllRegisters - RegisterSet{result});
    expect(result, Kind::kLong, values[0] + values[2]);
    run([&](MacroAssembler& masm) { masm.callLeaf(addressOf(leaf), arguments, result); });
    EXPECT_EQ(callee.arguments, values);
  });
}

TEST_P(Calls, RuntimeStubPreservesRegistersAndLetsThemBeUpdated) {
  const void* stub = runtimeStub("test", addressOf(runtimeFunction), Preserve::kAllRegisters);
  EXPECT_EQ(stubNameAt(stub), "test");
  EXPECT_EQ(compiledMethodAt(stub), nullptr);
  repeat(300, [&] {
    const auto any = [&] { return inputOrConstant(Kind::kLong); };
    const std::initializer_list<Operand> arguments = {any(), any(), any()};
    std::vector<uint64_t> values;
    for (const Operand argument : arguments) values.push_back(valueOf(Kind::kLong, argument));
    callee = {.toChange = anyRegister(Kind::kLong)};
    ++after.registers[indexOf(callee.toChange)];
    const Register result = anyRegister(oneOf({Kind::kLong, Kind::kDouble}));
    expect(result, Kind::kLong, 0x0123'4567'89ab'cdef);
    run([&](MacroAssembler& masm) { masm.callRuntime(stub, arguments, result); });
    EXPECT_EQ(callee.arguments, values);
  });
}

TEST_P(Calls, PendingExceptionUnwindsWithTheSavedRegistersInPlace) {
  stubs = generateStubs({.unwind = unwindToCaller});
  const void* stub = runtimeStub("throw", addressOf(throwingFunction), Preserve::kAllRegisters);
  uint32_t handler = 0;
  const TestCode code([&](MacroAssembler& masm) {
    masm.enterFrame(512);
    masm.store(BasicType::kLong, {kFramePointer, -512}, kFirst);
    masm.call(stub);
    masm.trap();
    handler = masm.offset();
    masm.resumeFrame(512);
    masm.load(BasicType::kLong, kGeneralResult, {kStackPointer, 0});
    masm.leaveFrameAndReturn();
  });
  callee.handler = code.start() + handler;
  EXPECT_EQ(enter(code, {.general = {41, 42}}).general, 41);
  EXPECT_THAT(callee.arguments, testing::ElementsAre(42));
}

TEST_P(Calls, ArgumentsCrossBothWays) {
  static size_t stackCount;
  stubs = generateStubs({.interpret = [](Thread&, Method&, const Arguments& got) noexcept {
    callee.arguments.assign(got.general.begin(), got.general.end());
    callee.arguments.insert(callee.arguments.end(), got.floating.begin(), got.floating.end());
    callee.arguments.insert(callee.arguments.end(), got.stack, got.stack + stackCount);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(got.stack) % 16, 0);
    return uint64_t{0xfedc'ba98'7654'3210};
  }});
  const TestCode code([&](MacroAssembler& masm) { masm.jump(stubs.interpreterEntry); });
  for (const size_t count : {0, 1, 2, 3, 250}) {
    stackCount = count;
    std::vector<uint64_t> values(kGeneralArguments.size() + kFloatArgumentCount + count);
    std::iota(values.begin(), values.end(), uint64_t{1} << 40);
    Arguments arguments{.stack = std::to_address(values.end()) - count, .stackCount = count};
    std::iota(arguments.general.begin(), arguments.general.end(), values[0]);
    std::iota(arguments.floating.begin(), arguments.floating.end(), arguments.general.back() + 1);
    const Results results = enter(code, arguments);
    EXPECT_EQ(callee.arguments, values);
    EXPECT_EQ(results.general, 0xfedc'ba98'7654'3210);
    EXPECT_EQ(results.floating, results.general);
  }
}

TEST_P(Calls, ExceptionLeavesThroughTheEntryFrame) {
  static ExitFrame earlierExit;
  stubs = generateStubs({[](Thread& thread, Method&, const Arguments&) noexcept {
                           throwingFunction(thread);
                           return uint64_t{0};
                         },
                         [](Thread& thread) noexcept {
                           const ExitFrame compiled = *stateOf(thread).compiledExit->caller;
                           callee.returnAddress = compiled.returnAddress;
                           EXPECT_EQ(exitBeforeEntry(compiled.caller), &earlierExit);
                           return compiled;
                         }});
  const TestCode code([&](MacroAssembler& masm) {
    masm.enterFrame(64);
    for (const Register reg : kAllRegisters) masm.move(Kind::kLong, reg, 0);
    masm.call(stubs.interpreterEntry);
    masm.trap();
  });
  threadState.compiledExit = &earlierExit;
  const std::array<uint64_t, 3> stack{};
  enter(code, {.stack = stack.data(), .stackCount = stack.size()});
  EXPECT_EQ(callee.returnAddress, stubs.returnToEntry);
  EXPECT_NE(threadState.pendingException, nullptr);
}

TEST_P(Calls, FaultBecomesACall) {
  callee = {.faultStub = runtimeStub("fault", addressOf(runtimeFunction), Preserve::kAllRegisters)};
  uint32_t resume = 0;
  const TestCode code([&](MacroAssembler& masm) {
    masm.enterFrame(48);
    masm.load(BasicType::kInt, kFirst, {kSecond, 12});
    masm.trap();
    resume = masm.offset();
    masm.leaveFrameAndReturn();
  });
  callee.handler = code.start() + resume;
  struct sigaction action = {};
  struct sigaction previous = {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    const MachineState state = machineStateOf(context);
    EXPECT_EQ(compiledMethodAt(state.instruction), compiledMethodAt(callee.handler));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(state.frame) - state.stackPointer, 48);
    simulateCall(context, callee.faultStub, callee.handler);
  };
  sigaction(SIGSEGV, &action, &previous);
  EXPECT_EQ(enter(code, {.general = {77, 0}}).general, 77);
  sigaction(SIGSEGV, &previous, nullptr);
  EXPECT_EQ(callee.returnAddress, callee.handler);
}

TEST_P(Calls, AtomicsLoseNoUpdateBetweenThreads) {
  constexpr int kRounds = 20'000;
  const TestCode code([](MacroAssembler& masm) {
    constexpr Register kOld = kGeneralArguments[2];
    constexpr Register kNew = kGeneralArguments[3];
    const Label again = masm.newLabel();
    masm.enterFrame(0);
    masm.bind(again);
    masm.load(BasicType::kLong, kOld, {kFirst});
    masm.binary(BinaryOperation::kAdd, Kind::kLong, kNew, kOld, 1);
    masm.compareAndSwap(BasicType::kLong, {kFirst}, kOld, kNew, again);
    masm.move(Kind::kLong, kNew, 1);
    masm.fetchAndAdd(BasicType::kLong, kOld, {kFirst}, kNew);
    masm.binary(BinaryOperation::kSubtract, Kind::kInt, kSecond, kSecond, 1);
    masm.branch(Condition::kNotEqual, Kind::kInt, kSecond, 0, again);
    masm.leaveFrameAndReturn();
  });
  uint64_t counter = 0;
  const auto count = [&] {
    enter(code, {.general = {reinterpret_cast<uint64_t>(&counter), kRounds}});
  };
  std::thread other(count);
  count();
  other.join();
  EXPECT_EQ(counter, 4 * kRounds);
}

TEST(CodeCache, FindsEveryLiveBlockAndReusesFreedSpace) {
  const size_t usedBefore = codeCacheUsage().used;
  std::mt19937 random(1);
  std::list<TestCode> live;
  const std::byte* highest = nullptr;
  const std::byte* lowest = nullptr;
  for (int round = 0; round < 2000; ++round) {
    const uint32_t size = 1 + random() % (round % 4 == 0 ? 4000 : 100);
    TestCode& added = live.emplace_back([&](MacroAssembler& masm) { emitTraps(masm, size); });
    highest = std::max(highest, added.start());
    if (lowest == nullptr) lowest = added.start();
    if (live.size() > 20) {
      const auto victim = std::next(live.begin(), static_cast<int>(random() % live.size()));
      const std::byte* middle = victim->start() + victim->bytes().size() / 2;
      live.erase(victim);
      ASSERT_EQ(compiledMethodAt(middle), nullptr);
    }
    for (TestCode& code : live) {
      const size_t length = code.bytes().size();
      for (const size_t offset : {size_t{0}, random() % length, length}) {
        ASSERT_EQ(compiledMethodAt(code.start() + offset), code.owner());
      }
      ASSERT_EQ(compiledMethodAt(code.start() + length + 1), nullptr);
      ASSERT_EQ(stubNameAt(code.start()), "");
    }
  }
  live.clear();
  EXPECT_EQ(codeCacheUsage().used, usedBefore);
  EXPECT_LT(highest - lowest, 200'000);
  EXPECT_FALSE(isInCodeCache(nullptr));
  EXPECT_EQ(compiledMethodAt(&live), nullptr);
}

TEST(Decoder, NamesTargetsAddressesAndConstants) {
  const TestCode target([](MacroAssembler& masm) { masm.trap(); });
  const TestCode code([&](MacroAssembler& masm) {
    masm.call(target.start());
    masm.load(BasicType::kInt, kFirst, {.offset = 0x1234'5678});
    masm.move(Kind::kLong, kFirst, 0x7654'3210'abcd);
    masm.move(Kind::kInt, kFirst, 12);
  });
  const auto nameOf = [&](uint64_t address) -> std::string {
    if (address == nearAddress(target.start())) return "callee";
    if (address == 0x1234'5678) return "counter";
    return address == 0x7654'3210'abcd ? "function" : address == 12 ? "twelve" : "";
  };
  for (const Syntax syntax : {Syntax::kIntel, Syntax::kAtt}) {
    std::string text;
    uint32_t offset = 0;
    for (const auto& instruction :
         decode(code.bytes(), nearAddress(code.start()), syntax, nameOf)) {
      EXPECT_EQ(instruction.offset, std::exchange(offset, offset + instruction.length));
      text += instruction.text + "\n";
    }
    EXPECT_EQ(offset, code.bytes().size());
    EXPECT_THAT(text, testing::AllOf(HasSubstr("callee"), HasSubstr("counter"),
                                     HasSubstr("function"), testing::Not(HasSubstr("twelve"))));
  }
}

}  // namespace
}  // namespace breve::jit
