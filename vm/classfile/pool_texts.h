// Checks the Utf8 entries of a class file in the roles that they are used in. Any number of things
// can share one long text, so each is examined only once for each role.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"

namespace breve {

// The checks throw ClassFormatError.
class PoolTexts {
 public:
  PoolTexts(const ClassFile& file, const FormatFaults& faults)
      : file_(file), faults_(faults), facts_(file.poolSize()) {}

  void checkClassName(PoolIndex name);
  void checkField(PoolIndex name, PoolIndex descriptor);
  void checkFieldName(PoolIndex name);
  void checkMethod(PoolIndex name, PoolIndex descriptor);
  // `name` is for the message.
  void checkMethodDescriptor(std::string_view name, PoolIndex descriptor);

  // `descriptor` is a method descriptor that has been checked.
  uint32_t parameterSlotsOf(PoolIndex descriptor);
  // Entries with equal text have equal hashes.
  size_t hashOf(PoolIndex index);

 private:
  enum class Role : uint8_t;

  struct Facts {
    uint8_t legalRoles = 0;
    uint32_t slotsPlusOne = 0;
    size_t hash = 0;
  };

  bool isLegalAs(Role role, PoolIndex index);
  void checkName(Role role, PoolIndex name, std::string_view noun);
  [[noreturn]] void refuseDescriptor(std::string_view noun, std::string_view name,
                                     PoolIndex descriptor) const;

  const ClassFile& file_;
  const FormatFaults& faults_;
  std::vector<Facts> facts_;
};

}  // namespace breve
