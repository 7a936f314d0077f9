#include "tests/jit/assembler/machine.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>

#include "jit/assembler/decoder.h"
#include "jit/assembler/widths.h"
#include "jit/code/code_cache.h"
#include "vm/base/address_space.h"

namespace breve::jit {
namespace {

constexpr RegisterSet kAllRegisters = kGeneralRegisters | kFloatRegisters;

void* nearPage() {
  static void* const page = reserveBelow(kNearLimit, pageSize()).data();
  return page;
}

std::string listing(const TestCode& code, uint32_t begin, uint32_t end) {
  std::string text;
  const auto unnamed = [](uint64_t) { return std::string(); };
  for (const auto& instruction :
       decode(code.bytes().subspan(begin, end - begin), nearAddress(code.start()) + begin,
              Syntax::kIntel, unnamed)) {
    text += instruction.text + "\n";
  }
  return text;
}

}  // namespace

// The bits in which the earlier value differs. A page stays a page.
constexpr int64_t kEarlierRunDiffers = 0x2aaa'a000;

Operand relocatedTo(int64_t value) { return {value ^ kEarlierRunDiffers, Symbol::kFirstNamed}; }

TestCode::TestCode(Emit emit) {
  for (const bool longBranches : {false, true}) {
    MacroAssembler assembler(longBranches);
    emit(assembler);
    const MachineCode code = assembler.finish();
    if (!assembler.fitsItsBranches()) continue;
    std::vector relocations(code.relocations.begin(), code.relocations.end());
    for (Relocation& relocation : relocations) {
      if (relocation.symbol == Symbol::kFirstNamed) relocation.target ^= kEarlierRunDiffers;
    }
    bytes_ = installCode({code.bytes, relocations}, *owner());
    return;
  }
  ADD_FAILURE() << "even long branches do not reach";
}

TestCode::~TestCode() { freeCode(bytes_); }

std::string nameOfSwitches(const testing::TestParamInfo<AssemblerSwitches>& info) {
  if (info.param.baselineCpu) return "BaselineCpu";
  return info.param.farForms ? "FarForms" : "Default";
}

MachineTest::MachineTest() {
  assemblerSwitches = GetParam();
  stubs = generateStubs({});
}

MachineTest::~MachineTest() { assemblerSwitches = {}; }

void MachineTest::repeat(int count, FunctionRef<void()> trial) {
  for (int i = 0; i < count && !HasFailure(); ++i) {
    for (uint64_t& word : before.registers) word = random_();
    for (uint64_t& word : before.memory) word = anyValue(Kind::kLong);
    after = before;
    used_.clear();
    holds_.fill(Kind::kVoid);
    unchecked_ = lowHalfOnly_ = anyNaN_ = {};
    trial();
  }
}

uint64_t MachineTest::anyValue(Kind kind) {
  if (kind == Kind::kReference) return anyValue(Kind::kInt) << 3;
  if (isFloat(kind) && below(4) != 0) {
    const double magnitude =
        oneOf({0.0, 0.5, 1.0, 1.5, 2.5, 31.0, 0x1p31, 0x1p31 - 1, 0x1p31 + 1, 0x1p63, 1e-42, 1e-320,
               double{INFINITY}, double{NAN}, static_cast<double>(below(1 << 20)) / 64});
    const double value = below(2) == 0 ? magnitude : -magnitude;
    return isWide(kind) ? std::bit_cast<uint64_t>(value)
                        : std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  const uint64_t power = uint64_t{1} << oneOf<uint64_t>({7, 8, 12, 16, 24, 31, 32, 63, below(64)});
  const auto magnitude = oneOf<uint64_t>({0, 1, below(10), below(70), power - 1, power, power + 1,
                                          below(4096) << 12, random_() >> below(64), random_()});
  return unsignedValue(kind, static_cast<int64_t>(below(3) == 0 ? -magnitude : magnitude));
}

Register MachineTest::anyRegister(Kind kind) {
  if (!used_.empty() && below(3) == 0) {
    const Register again = used_[below(used_.size())];
    if (isFloat(again) == isFloat(kind)) return again;
  }
  RegisterSet choices = isFloat(kind) ? kFloatRegisters : kGeneralRegisters;
  // The lowest registers are those that some instructions insist on.
  for (uint64_t skipped = below(below(2) == 0 ? 2 : choices.size()); skipped > 0; --skipped) {
    ++choices;
  }
  return used_.emplace_back(choices.first());
}

void MachineTest::set(Register reg, uint64_t value) {
  before.registers[indexOf(reg)] = after.registers[indexOf(reg)] = value;
}

Register MachineTest::input(Kind kind) {
  for (;;) {
    const Register reg = anyRegister(kind);
    Kind& held = holds_[indexOf(reg)];
    if (held == Kind::kVoid) {
      // Nothing may depend on what lies above a float.
      set(reg, anyValue(kind) | (kind == Kind::kFloat ? random_() << 32 : 0));
      held = kind;
    }
    if (held == kind) return reg;
  }
}

Operand MachineTest::inputOrConstant(Kind kind) {
  if (below(2) == 0) return input(kind);
  return signedValue(kind, static_cast<int64_t>(anyValue(kind)));
}

MachineTest::Place MachineTest::anyPlace(BasicType type) {
  const size_t offset = offsetof(State, memory) + (below(16) << sizeShift(type)) % 32;
  uint64_t rest = nearAddress(nearPage()) + offset;
  Address address;
  if (below(2) == 0) {
    address.index = input(Kind::kLong);
    address.shift = static_cast<uint8_t>(below(2) == 0 ? sizeShift(type) : below(4));
    set(address.index, below(2000) - 1000);
    rest -= valueOf(Kind::kLong, address.index) << address.shift;
  }
  if (below(5) == 0) {
    address.offset = static_cast<int32_t>(rest);
  } else {
    while (address.base == Register::kNone || address.base == address.index) {
      address.base = input(Kind::kLong);
    }
    address.offset = below(4) == 0 ? 0 : static_cast<int32_t>(anyValue(Kind::kInt));
    set(address.base, rest - address.offset);
  }
  return {address, reinterpret_cast<std::byte*>(&before) + offset,
          reinterpret_cast<std::byte*>(&after) + offset};
}

uint64_t MachineTest::valueOf(Kind kind, Operand operand) const {
  return unsignedValue(kind, operand.isRegister()
                                 ? static_cast<int64_t>(before.registers[indexOf(operand.reg())])
                                 : operand.value());
}

void MachineTest::expect(Register reg, Kind kind, uint64_t value) {
  after.registers[indexOf(reg)] = unsignedValue(kind, static_cast<int64_t>(value));
  if (isFloat(reg) && !isWide(kind)) lowHalfOnly_.add(reg);
}

void MachineTest::expectNaN(Register reg, Kind kind) {
  expect(reg, kind, 0);
  anyNaN_.add(reg);
}

Results MachineTest::enter(const TestCode& code, const Arguments& arguments) {
  return stubs.enterCompiled(thread(), *static_cast<Method*>(nearPage()), code.start(), arguments);
}

void MachineTest::run(Emit emit) {
  State& state = *new (nearPage()) State(before);
  uint32_t begin = 0;
  uint32_t end = 0;
  const TestCode code([&](MacroAssembler& assembler) {
    assembler.enterFrame(kFrameSize);
    for (const Register reg : kAllRegisters) {
      assembler.load(BasicType::kLong, reg, Address::near(&state.registers[indexOf(reg)]));
    }
    begin = assembler.offset();
    emit(assembler);
    end = assembler.offset();
    for (const Register reg : kAllRegisters) {
      assembler.store(BasicType::kLong, Address::near(&state.registers[indexOf(reg)]), reg);
    }
    assembler.leaveFrameAndReturn();
  });
  enter(code);
  check(state);
  if (HasFailure() && end - begin < 1000) ADD_FAILURE() << listing(code, begin, end);
}

void MachineTest::check(const State& actual) const {
  for (const Register reg : kAllRegisters - unchecked_) {
    uint64_t value = actual.registers[indexOf(reg)];
    if (lowHalfOnly_.has(reg)) value = static_cast<uint32_t>(value);
    if (anyNaN_.has(reg)) {
      EXPECT_TRUE(lowHalfOnly_.has(reg) ? std::isnan(std::bit_cast<float>(uint32_t(value)))
                                        : std::isnan(std::bit_cast<double>(value)));
    } else if (value != after.registers[indexOf(reg)]) {
      ADD_FAILURE() << fmt::format("register {} was {:#x} and became {:#x}, not {:#x}",
                                   indexOf(reg), before.registers[indexOf(reg)], value,
                                   after.registers[indexOf(reg)]);
    }
  }
  EXPECT_EQ(actual.memory, after.memory);
}

void MachineTest::runBranch(bool isTaken, FunctionRef<void(MacroAssembler&, Label)> emit) {
  const Address flag{kThreadRegister, offsetof(ThreadState, hashState)};
  const bool isBackward = below(2) == 0;
  threadState.hashState = 0;
  run([&](MacroAssembler& assembler) {
    const Label start = assembler.newLabel();
    const Label target = assembler.newLabel();
    const Label done = assembler.newLabel();
    const auto emitTarget = [&] {
      assembler.bind(target);
      assembler.store(BasicType::kInt, flag, 1);
      assembler.jump(done);
    };
    assembler.jump(start, Reach::kShort);
    if (isBackward) emitTarget();
    assembler.bind(start);
    emit(assembler, target);
    assembler.jump(done);
    if (!isBackward) emitTarget();
    assembler.bind(done);
  });
  EXPECT_EQ(threadState.hashState, isTaken ? 1 : 0);
}

}  // namespace breve::jit
