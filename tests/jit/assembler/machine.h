// Runs a few operations on random registers and memory, and checks all that they leave behind.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "vm/base/function_ref.h"
#include "vm/model/thread_state.h"

namespace breve::jit {

using Emit = FunctionRef<void(MacroAssembler&)>;

// A symbolic constant that has another value while it is assembled, as if in an earlier run.
Operand relocatedTo(int64_t value);

// Installs code until it goes out of scope.
class TestCode {
 public:
  explicit TestCode(Emit emit);
  TestCode(const TestCode&) = delete;
  TestCode& operator=(const TestCode&) = delete;
  ~TestCode();

  std::span<const std::byte> bytes() const { return bytes_; }
  const std::byte* start() const { return bytes_.data(); }
  CompiledMethod* owner() { return reinterpret_cast<CompiledMethod*>(this); }

 private:
  std::span<const std::byte> bytes_;
};

class MachineTest : public testing::TestWithParam<AssemblerSwitches> {
 protected:
  struct State {
    std::array<uint64_t, kRegisterCount> registers;
    std::array<uint64_t, 4> memory;
  };
  struct Place {
    Address address;
    std::byte* before;
    std::byte* after;
  };

  static constexpr uint32_t kFrameSize = 1024;

  MachineTest();
  ~MachineTest() override;

  // Calls `trial` on many fresh states, and stops at the first that fails.
  void repeat(int count, FunctionRef<void()> trial);

  uint64_t below(uint64_t limit) { return random_() % limit; }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  // Often at an edge of some encoding.
  uint64_t anyValue(Kind kind);
  // Often one that this trial has used already.
  Register anyRegister(Kind kind);
  // A register that holds a value of the kind. It may be one that an earlier call returned.
  Register input(Kind kind);
  Operand inputOrConstant(Kind kind);
  // An aligned place in memory, in any form. Its registers must be chosen before other inputs.
  Place anyPlace(BasicType type);
  uint64_t valueOf(Kind kind, Operand operand) const;
  void set(Register reg, uint64_t value);

  void expect(Register reg, Kind kind, uint64_t value);
  void expectNaN(Register reg, Kind kind);
  void expectNothingOf(RegisterSet registers) { unchecked_ = unchecked_ | registers; }
  // What is not expected to change is expected to stay.
  void run(Emit emit);
  // The same for operations that may branch to the label.
  void runBranch(bool isTaken, FunctionRef<void(MacroAssembler&, Label)> emit);

  Results enter(const TestCode& code, const Arguments& arguments = {});
  Thread& thread() { return reinterpret_cast<Thread&>(threadState); }

  ThreadState threadState;
  Stubs stubs;
  State before{};
  State after{};

 private:
  void check(const State& actual) const;

  std::mt19937_64 random_{1};
  std::vector<Register> used_;
  std::array<Kind, kRegisterCount> holds_{};
  RegisterSet unchecked_;
  RegisterSet lowHalfOnly_;
  RegisterSet anyNaN_;
};

inline const auto kAllSwitches =
    testing::Values(AssemblerSwitches{}, AssemblerSwitches{.baselineCpu = true},
                    AssemblerSwitches{.farForms = true});
std::string nameOfSwitches(const testing::TestParamInfo<AssemblerSwitches>& info);

}  // namespace breve::jit
