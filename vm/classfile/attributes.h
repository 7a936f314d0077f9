// Walking a table of attributes, and what is known of each predefined one (JVMS 4.7).
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/classfile/byte_reader.h"
#include "vm/classfile/class_file.h"

namespace breve {

struct Attribute {
  PoolIndex name;
  Bytes body;
};

// Reads a table, from its count on.
template <typename Visitor>
void readAttributes(ByteReader& reader, Visitor visit) {
  for (uint32_t count = reader.u16(); count > 0; --count) {
    const PoolIndex name = reader.index();
    visit(Attribute{name, reader.take(reader.u32())});
  }
}

inline ByteReader readerAt(const ClassFile& file, AttributeTable table) {
  return ByteReader(file.bytes().subspan(static_cast<uint32_t>(table)));
}

inline AttributeTable tableAt(Bytes file, const ByteReader& reader) {
  return AttributeTable{static_cast<uint32_t>(reader.position() - file.data())};
}

// Visits the body of every attribute of that name.
template <typename Visitor>
void forEachAttribute(const ClassFile& file, AttributeTable table, std::string_view name,
                      Visitor visit) {
  ByteReader reader = readerAt(file, table);
  readAttributes(reader, [&](const Attribute& attribute) {
    if (file.tag(attribute.name) == ConstantTag::kUtf8 && file.utf8(attribute.name) == name) {
      visit(attribute.body);
    }
  });
}

// A row of a LocalVariableTable or LocalVariableTypeTable.
struct LocalVariable {
  static constexpr size_t kSize = 10;

  static LocalVariable read(ByteReader& reader) {
    return {reader.u16(), reader.u16(), reader.index(), reader.index(), reader.u16()};
  }

  uint32_t start;
  uint32_t length;
  PoolIndex name;
  PoolIndex descriptor;
  uint32_t slot;
};

// Visits the rows of a method's tables of that name, if they name their variable and its type.
template <typename Visitor>
void forEachLocalVariable(const ClassFile& file, const MemberInfo& method, std::string_view table,
                          Visitor visit) {
  forEachAttribute(file, file.code(method).attributes, table, [&](Bytes body) {
    ByteReader reader(body);
    for (uint32_t count = reader.u16(); count > 0; --count) {
      const LocalVariable variable = LocalVariable::read(reader);
      if (file.tag(variable.name) == ConstantTag::kUtf8 &&
          file.tag(variable.descriptor) == ConstantTag::kUtf8)
        visit(variable);
    }
  });
}

enum class AttributeKind : uint8_t {
  kCode,
  kLineNumberTable,
  kLocalVariableTable,
  kLocalVariableTypeTable,
  kStackMapTable,
  kConstantValue,
  kExceptions,
  kSignature,
  kSourceFile,
  kInnerClasses,
  kNestHost,
  kNestMembers,
  kEnclosingMethod,
  kBootstrapMethods,
  kMethodParameters,
  kRecord,
  kPermittedSubclasses,
  kMarker,  // has no body
  kOpaque,  // the class library reads the body, and checks it
};

struct PredefinedAttribute {
  enum Place : uint8_t {
    kInClass = 1,
    kInInstanceField = 2,
    kInStaticField = 4,
    kInMethod = 8,
    kInCode = 16,
    kInComponent = 32,
  };

  std::string_view name;
  AttributeKind kind;
  uint16_t sinceVersion;
  uint8_t places;
  bool repeats = false;
};

// There are fewer than 32, so a set of them fits one word.
std::span<const PredefinedAttribute> predefinedAttributes();

// Null for a name that the VM does not know.
const PredefinedAttribute* findPredefinedAttribute(std::string_view name);

}  // namespace breve
