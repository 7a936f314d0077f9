#include "vm/verifier/subroutines.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "vm/classfile/versions.h"
#include "vm/verifier/checked_method.h"
#include "vm/verifier/type_inference.h"

namespace breve {
namespace {

using enum Opcode;

// Sixteen times what a class file allows.
constexpr size_t kLongestExpansion = size_t{1} << 20;

// With these answers no class is loaded, and inference still follows every return address.
class PermissiveHierarchy final : public Hierarchy {
 public:
  bool isInterface(std::string_view /*className*/) override { return true; }
  bool isSubclass(std::string_view /*className*/, std::string_view /*superclassName*/) override {
    return true;
  }
  std::vector<std::string_view> superclassesOf(std::string_view /*className*/) override {
    return {};
  }
  bool isForeignProtected(std::string_view /*className*/, const NameAndType& /*member*/) override {
    return false;
  }
};

Opcode negated(Opcode branch) {
  const Opcode family = branch >= kIfnull ? kIfnull : kIfeq;
  return family + ((branch - family) ^ 1);
}

// Writes out the blocks that type inference found, one call of a subroutine after another.
class Expander {
 public:
  enum class Reach : uint8_t { kShort, kLong };

  Expander(const CheckedMethod& method, std::span<const FlowBlock> blocks, Reach reach)
      : method_(method), blocks_(blocks), reach_(reach), placed_(blocks.size()) {}

  ExpandedCode run() {
    std::vector<uint32_t> order(blocks_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t number) {
      return std::pair(blocks_[number].call, blocks_[number].start);
    });
    for (size_t i = 0; i < order.size(); ++i) {
      writeBlock(order[i], i + 1 < order.size() ? std::optional(order[i + 1]) : std::nullopt);
      method_.require(code_.bytes.size() <= kLongestExpansion, "Subroutines expand too far");
    }
    for (const Jump& jump : jumps_) {
      patch(jump.operand, jump.width, placed_[jump.target].start - jump.from);
    }
    writeHandlers();
    return std::move(code_);
  }

 private:
  struct Jump {
    uint32_t from;
    uint32_t operand;
    uint32_t width;
    uint32_t target;  // a block
  };

  struct Range {
    uint32_t start = 0;
    uint32_t end = 0;
  };

  uint32_t here() const { return static_cast<uint32_t>(code_.bytes.size()); }

  void writeBlock(uint32_t number, std::optional<uint32_t> nextNumber) {
    const FlowBlock& block = blocks_[number];
    placed_[number].start = here();
    bool continues = false;
    for (uint32_t bci = block.start; bci < block.end; bci = method_.at(bci).nextBci()) {
      origin_ = bci;
      continues = writeInstruction(method_.at(bci), block.successors);
    }
    placed_[number].end = here();
    // Even an empty block takes room, so that no two start at one offset.
    if (continues && (block.successors.back() != nextNumber || here() == placed_[number].start)) {
      writeGoto(block.successors.back());
    }
  }

  // Returns whether control must still be taken to the last successor.
  bool writeInstruction(Instruction instruction, std::span<const uint32_t> successors) {
    const Opcode opcode = instruction.opcode();
    if (opcode == kGoto || opcode == kGotoW || opcode == kRet) return true;
    if (isJsr(opcode)) {
      write(kAconstNull);
    } else if (instruction.isSwitch()) {
      writeSwitch(instruction, successors);
    } else if ((instruction.info().flags & kBranches) != 0) {
      writeBranch(opcode, successors[0]);
    } else {
      for (uint32_t at = instruction.bci(); at < instruction.nextBci(); ++at) {
        writeNumber(1, method_.code().bytes[at]);
      }
    }
    return (instruction.info().flags & kStops) == 0;
  }

  void writeBranch(Opcode opcode, uint32_t target) {
    if (reach_ == Reach::kShort) {
      writeJump(opcode, target);
      return;
    }
    write(negated(opcode));
    writeNumber(2, infoOf(opcode).length + infoOf(kGotoW).length);
    writeGoto(target);
  }

  void writeGoto(uint32_t target) { writeJump(reach_ == Reach::kShort ? kGoto : kGotoW, target); }

  void writeJump(Opcode opcode, uint32_t target) {
    const uint32_t from = here();
    write(opcode);
    writeTarget(from, infoOf(opcode).length - 1, target);
  }

  void writeSwitch(Instruction instruction, std::span<const uint32_t> successors) {
    const SwitchTable table = instruction.switchTable();
    const uint32_t from = here();
    write(instruction.opcode());
    while (here() % 4 != 0) writeNumber(1, 0);
    writeTarget(from, 4, successors[0]);
    if (table.isDense()) {
      writeNumber(4, table.key(0));
      writeNumber(4, table.key(table.size() - 1));
    } else {
      writeNumber(4, table.size());
    }
    for (uint32_t i = 0; i < table.size(); ++i) {
      if (!table.isDense()) writeNumber(4, table.key(i));
      writeTarget(from, 4, successors[1 + i]);
    }
  }

  void writeTarget(uint32_t from, uint32_t width, uint32_t target) {
    jumps_.push_back({from, here(), width, target});
    writeNumber(width, 0);
  }

  void write(Opcode opcode) { writeNumber(1, static_cast<uint8_t>(opcode)); }

  void writeNumber(uint32_t width, uint32_t value) {
    code_.bytes.resize(here() + width);
    code_.originalBci.resize(here(), origin_);
    patch(here() - width, width, value);
  }

  void patch(uint32_t at, uint32_t width, uint32_t value) {
    for (; width > 0; value >>= 8) code_.bytes[at + --width] = static_cast<uint8_t>(value);
  }

  // Rows keep their order, which decides between handlers that overlap.
  void writeHandlers() {
    std::vector<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>> pieces;
    for (size_t number = 0; number < blocks_.size(); ++number) {
      const Range range = placed_[number];
      if (range.start == range.end) continue;
      for (const FlowBlock::Catch& each : blocks_[number].catches) {
        pieces.emplace_back(each.row, range.start, range.end, placed_[each.block].start);
      }
    }
    std::ranges::sort(pieces);
    for (const auto& [row, start, end, handler] : pieces) {
      const PoolIndex catchType = method_.code().handlers[row].catchType;
      ExceptionHandler* last = code_.handlers.empty() ? nullptr : &code_.handlers.back();
      if (last != nullptr && last->end == start && last->handler == handler &&
          last->catchType == catchType) {
        last->end = end;
      } else {
        code_.handlers.push_back({start, end, handler, catchType});
      }
    }
  }

  const CheckedMethod& method_;
  std::span<const FlowBlock> blocks_;
  Reach reach_;
  ExpandedCode code_;
  std::vector<Range> placed_;  // for each block, without the jump that may follow it
  std::vector<Jump> jumps_;
  uint32_t origin_ = 0;
};

bool hasSubroutines(Bytes code) {
  for (uint32_t bci = 0; bci < code.size(); bci = Instruction(code, bci).nextBci()) {
    if (isJsrOrRet(Instruction(code, bci).opcode())) return true;
  }
  return false;
}

}  // namespace

std::optional<ExpandedCode> expandSubroutines(const ClassFile& file, const MemberInfo& method) {
  if (file.majorVersion() >= kJava7 || !hasSubroutines(file.code(method).bytes)) {
    return std::nullopt;
  }
  PermissiveHierarchy hierarchy;
  TypeSystem types(file, hierarchy, Rules::kExpansion);
  CheckedMethod checked(file, method, types);
  const std::vector<FlowBlock> blocks = inferTypes(checked);
  ExpandedCode code = Expander(checked, blocks, Expander::Reach::kShort).run();
  if (code.bytes.size() <= std::numeric_limits<int16_t>::max()) return code;
  return Expander(checked, blocks, Expander::Reach::kLong).run();
}

}  // namespace breve
