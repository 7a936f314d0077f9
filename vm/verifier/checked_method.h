// A method whose code meets the static constraints (JVMS 4.9.1), so that Instruction can read it
// and its operands can be trusted. Also where the rest of the verifier reports faults.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/instruction.h"
#include "vm/verifier/types.h"

namespace breve {

class CheckedMethod {
 public:
  // Flags for each offset in the code, and for the offset just past its end.
  enum Mark : uint8_t {
    kStartsInstruction = 1,
    kIsTarget = 2,  // of a jump or a handler
    kBoundsTryRange = 4,
  };

  // Throws ClassFileError.
  CheckedMethod(const ClassFile& file, const MemberInfo& method, TypeSystem& types);

  const ClassFile& file() const { return file_; }
  const MemberInfo& info() const { return info_; }
  const Code& code() const { return code_; }
  TypeSystem& types() const { return types_; }
  uint32_t length() const { return static_cast<uint32_t>(code_.bytes.size()); }
  Instruction at(uint32_t bci) const { return {code_.bytes, bci}; }
  bool hasMark(uint32_t bci, uint8_t marks) const { return (marks_[bci] & marks) != 0; }
  bool startsInstruction(uint32_t bci) const {
    return bci < length() && hasMark(bci, kStartsInstruction);
  }
  bool endsInstruction(uint32_t bci) const { return bci == length() || startsInstruction(bci); }
  bool hasSubroutines() const { return hasSubroutines_; }
  SlotType caughtType(const ExceptionHandler& handler) const;

  // Sets the offset that faults are reported at.
  void moveTo(uint32_t bci) { bci_ = bci; }
  uint32_t bci() const { return bci_; }

  [[noreturn]] void fail(std::string_view reason,
                         std::string_view errorClass = kVerifyErrorName) const;
  [[noreturn]] void failType(std::string_view reason, SlotType found,
                             std::string_view expected) const;
  void require(bool condition, std::string_view reason) const {
    if (!condition) fail(reason);
  }
  void requireFormat(bool condition, std::string_view reason) const {
    if (!condition) fail(reason, kClassFormatErrorName);
  }

  // Frames times locals times handlers can be vast in a small file. So `spend` counts work in slots
  // visited, and `keep` counts memory in slots kept. A method that exceeds either limit is refused.
  void spend(size_t slots) {
    slotsVisited_ += slots;
    require(slotsVisited_ <= kMostSlotsVisited, "Too complex to verify");
  }
  void keep(size_t slots) {
    slotsKept_ += slots;
    require(slotsKept_ <= kMostSlotsKept, "Too complex to verify");
  }

 private:
  static constexpr size_t kMostSlotsVisited = size_t{1} << 28;  // under a second
  static constexpr size_t kMostSlotsKept = size_t{1} << 25;     // 128 MiB

  uint32_t measure(uint32_t bci) const;
  uint32_t measureSwitch(uint32_t bci) const;
  void checkOperands(Instruction instruction);
  void checkLocal(uint32_t slot, uint32_t count) const;
  void checkSwitch(Instruction instruction) const;
  void checkConstant(Instruction instruction) const;
  void checkInvoke(Instruction instruction) const;
  SlotType classOperand(Instruction instruction) const;
  void checkVariableScopes();
  void checkHandlers();

  const ClassFile& file_;
  const MemberInfo& info_;
  TypeSystem& types_;
  Code code_;
  std::vector<uint8_t> marks_;
  bool hasSubroutines_ = false;
  uint32_t bci_ = 0;
  size_t slotsVisited_ = 0;
  size_t slotsKept_ = 0;
};

}  // namespace breve
