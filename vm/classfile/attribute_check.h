// The part of format checking that concerns attributes (JVMS 4.7). Attributes that the VM does not
// know, or that are out of place or newer than the file, are ignored.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/classfile/attributes.h"
#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/pool_texts.h"

namespace breve {

// The checks throw ClassFileError.
class AttributeCheck {
 public:
  AttributeCheck(const ClassFile& file, const FormatFaults& faults, PoolTexts& texts)
      : file_(file), faults_(faults), texts_(texts) {}

  void checkClass();
  void checkField(const MemberInfo& field);
  void checkMethod(const MemberInfo& method, uint32_t argumentSlots);
  // For the flags of the class itself, or of an InnerClasses entry.
  void checkClassFlags(AccessFlags flags) const;

 private:
  using Place = PredefinedAttribute::Place;

  // What the attributes within a Code attribute are checked against, and what they have declared.
  struct CodeScope {
    uint32_t length = 0;
    uint32_t maxLocals = 0;
    std::vector<uint64_t> variables;
    std::vector<uint64_t> genericVariables;
  };

  void checkTable(ByteReader& reader, Place place);
  void checkBody(const PredefinedAttribute& attribute, Bytes body);
  void requireLength(std::string_view name, Bytes body, size_t length) const;
  void requireTag(std::string_view name, PoolIndex index, ConstantTag tag) const;
  ByteReader rowsOf(std::string_view name, Bytes body, size_t rowSize) const;

  void checkConstantValue(const MemberInfo& field) const;
  void checkCode(Bytes body);
  void checkLineNumbers(ByteReader rows) const;
  void checkLocalVariables(const PredefinedAttribute& attribute, ByteReader rows);
  void checkVariablesAgree();
  void checkInnerClasses(Bytes body) const;
  void checkEnclosingMethod(ByteReader reader) const;
  void checkBootstrapMethods(ByteReader reader) const;
  void checkRecord(ByteReader reader);

  const ClassFile& file_;
  const FormatFaults& faults_;
  PoolTexts& texts_;
  CodeScope code_;
};

}  // namespace breve
