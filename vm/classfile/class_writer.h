// Writes the small class files that the VM makes up, and adds members to others. The code has no
// branches. Nothing is checked here; the class is parsed like any other.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/opcodes.h"
#include "vm/classfile/versions.h"

namespace breve {

class ClassWriter {
 public:
  // For a new final class.
  explicit ClassWriter(std::string_view name, std::string_view superclass = "java/lang/Object");
  // Starts from all that the file has.
  explicit ClassWriter(const ClassFile& file);

  void addInterface(std::string_view name);
  void addField(uint16_t flags, const NameAndType& field);
  // The method's code is all that was emitted since the last addMethod.
  void addMethod(uint16_t flags, const NameAndType& method, uint32_t maxStack, uint32_t maxLocals);
  std::vector<uint8_t> finish();

  void emit(Opcode opcode);
  // `local` is below 256.
  void load(Kind kind, uint32_t local);
  void store(Kind kind, uint32_t local);
  void returnValue(Kind kind);
  void pushInt(int16_t value);
  void pushString(std::string_view text);
  // For new, checkcast, anewarray and ldc_w.
  void useClass(Opcode opcode, std::string_view className);
  // For getfield and putfield.
  void useOwnField(Opcode opcode, const NameAndType& field);
  void invoke(Opcode opcode, std::string_view className, const NameAndType& method,
              bool isOfInterface = false);

 private:
  struct Table {
    uint16_t count = 0;
    std::vector<uint8_t> bytes;
  };

  uint16_t utf8(std::string_view text);
  uint16_t constant(ConstantTag tag, std::initializer_list<uint16_t> links);
  uint16_t member(ConstantTag tag, uint16_t holder, const NameAndType& member);
  void emit(Opcode opcode, uint16_t operand);

  Table pool_{.count = 1};
  Table interfaces_;
  Table fields_;
  Table methods_;
  Table attributes_;
  std::vector<uint8_t> code_;
  uint16_t minorVersion_ = 0;
  uint16_t majorVersion_ = kJava17;
  uint16_t flags_ = AccessFlags::kSuper | AccessFlags::kFinal | AccessFlags::kSynthetic;
  uint16_t thisClass_;
  uint16_t superclass_;
};

}  // namespace breve
