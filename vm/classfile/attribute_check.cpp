#include "vm/classfile/attribute_check.h"

#include <algorithm>

#include "vm/classfile/descriptor.h"
#include "vm/classfile/modifiers.h"
#include "vm/classfile/versions.h"

namespace breve {
namespace {

using enum ConstantTag;

constexpr uint32_t kLongestCode = 0xFFFF;

// Four 16-bit fields as one number, so that rows are cheap to sort and compare.
constexpr uint64_t packRow(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  return a << 48 | b << 32 | c << 16 | d;
}

// Sorts the rows, and returns one that occurs twice.
std::optional<uint64_t> findRepeat(std::vector<uint64_t>& rows) {
  std::ranges::sort(rows);
  const auto repeat = std::ranges::adjacent_find(rows);
  return repeat == rows.end() ? std::nullopt : std::optional(*repeat);
}

// JVMS 4.4, table C
constexpr bool isLoadable(ConstantTag tag) {
  return (tag >= kInteger && tag <= kString) || (tag >= kMethodHandle && tag <= kDynamic);
}

}  // namespace

void AttributeCheck::checkClass() {
  ByteReader reader = readerAt(file_, file_.attributes());
  checkTable(reader, Place::kInClass);
  const auto has = [&](std::string_view name) {
    return file_.attribute(file_.attributes(), name).has_value();
  };
  faults_.require(!has("NestHost") || !has("NestMembers"),
                  "Conflicting NestMembers and NestHost attributes");
  faults_.require(!file_.flags().isFinal() || !has("PermittedSubclasses"),
                  "PermittedSubclasses attribute in final class");
}

void AttributeCheck::checkField(const MemberInfo& field) {
  ByteReader reader = readerAt(file_, field.attributes);
  checkTable(reader, field.flags.isStatic() ? Place::kInStaticField : Place::kInInstanceField);
  if (field.flags.isStatic()) checkConstantValue(field);
}

void AttributeCheck::checkMethod(const MemberInfo& method, uint32_t argumentSlots) {
  code_.length = 0;
  ByteReader reader = readerAt(file_, method.attributes);
  checkTable(reader, Place::kInMethod);
  if (!hasCode(method.flags)) {
    faults_.require(code_.length == 0, "Code attribute in native or abstract methods");
    return;
  }
  faults_.require(code_.length != 0,
                  "Absent Code attribute in method that is not native or abstract");
  faults_.require(argumentSlots <= code_.maxLocals, "Arguments can't fit into locals");
}

void AttributeCheck::checkClassFlags(AccessFlags flags) const {
  refuseModule(flags, faults_.className());
  if (!areLegalForClass(flags, file_.majorVersion())) {
    throwFormatError("Illegal class modifiers in class {}: 0x{:X}", faults_.className(),
                     flags.bits);
  }
}

void AttributeCheck::checkTable(ByteReader& reader, Place place) {
  uint32_t seen = 0;
  readAttributes(reader, [&](const Attribute& attribute) {
    faults_.require(file_.tag(attribute.name) == kUtf8, "Invalid attribute name at {}",
                    numberOf(attribute.name));
    const PredefinedAttribute* known = findPredefinedAttribute(file_.utf8(attribute.name));
    if (known == nullptr || (known->places & place) == 0) return;
    if (file_.majorVersion() < known->sinceVersion) return;
    const uint32_t bit = 1U << (known - predefinedAttributes().data());
    faults_.require(known->repeats || (seen & bit) == 0, "Multiple {} attributes", known->name);
    seen |= bit;
    checkBody(*known, attribute.body);
  });
}

void AttributeCheck::checkBody(const PredefinedAttribute& attribute, Bytes body) {
  using enum AttributeKind;
  const std::string_view name = attribute.name;
  ByteReader reader(body);
  switch (attribute.kind) {
    case kCode: checkCode(body); break;
    case kLineNumberTable: checkLineNumbers(rowsOf(name, body, 4)); break;
    case kLocalVariableTable:
    case kLocalVariableTypeTable:
      checkLocalVariables(attribute, rowsOf(name, body, LocalVariable::kSize));
      break;
    case kConstantValue: requireLength(name, body, 2); break;
    case kSignature:
    case kSourceFile:
    case kNestHost:
      requireLength(name, body, 2);
      requireTag(name, reader.index(), attribute.kind == kNestHost ? kClass : kUtf8);
      break;
    case kExceptions:
    case kNestMembers:
    case kPermittedSubclasses:
      for (reader = rowsOf(name, body, 2); !reader.atEnd();) {
        requireTag(name, reader.index(), kClass);
      }
      break;
    case kInnerClasses: checkInnerClasses(body); break;
    case kEnclosingMethod:
      requireLength(name, body, 4);
      checkEnclosingMethod(reader);
      break;
    case kBootstrapMethods: checkBootstrapMethods(reader); break;
    case kMethodParameters: requireLength(name, body, 1 + size_t{4} * reader.u8()); break;
    case kRecord: checkRecord(reader); break;
    case kMarker: requireLength(name, body, 0); break;
    case kStackMapTable:  // left to the verifier
    case kOpaque: break;
  }
}

void AttributeCheck::requireLength(std::string_view name, Bytes body, size_t length) const {
  faults_.require(body.size() == length, "Wrong {} attribute length {}", name, body.size());
}

void AttributeCheck::requireTag(std::string_view name, PoolIndex index, ConstantTag tag) const {
  faults_.require(file_.tag(index) == tag, "Invalid constant pool index {} in {} attribute",
                  numberOf(index), name);
}

ByteReader AttributeCheck::rowsOf(std::string_view name, Bytes body, size_t rowSize) const {
  ByteReader reader(body);
  requireLength(name, body, 2 + rowSize * reader.u16());
  return reader;
}

// JVMS 4.7.2
void AttributeCheck::checkConstantValue(const MemberInfo& field) const {
  const std::optional<Bytes> body = file_.attribute(field.attributes, "ConstantValue");
  if (!body) return;
  const std::string_view descriptor = file_.utf8(field.descriptor);
  const ConstantTag tag = file_.tag(ByteReader(*body).index());
  bool fits = false;
  switch (kindOf(descriptor)) {
    case Kind::kInt: fits = tag == kInteger; break;
    case Kind::kLong: fits = tag == kLong; break;
    case Kind::kFloat: fits = tag == kFloat; break;
    case Kind::kDouble: fits = tag == kDouble; break;
    default:
      faults_.require(tag == kString && descriptor == "Ljava/lang/String;",
                      "Bad string initial value");
      return;
  }
  faults_.require(fits, "Inconsistent constant value type");
}

// JVMS 4.7.3
void AttributeCheck::checkCode(Bytes body) {
  ByteReader reader(body);
  reader.u16();
  code_.maxLocals = reader.u16();
  code_.length = reader.u32();
  faults_.require(code_.length > 0 && code_.length <= kLongestCode, "Invalid method Code length {}",
                  code_.length);
  reader.skip(code_.length);
  for (uint32_t count = reader.u16(); count > 0; --count) {
    const ExceptionHandler row{reader.u16(), reader.u16(), reader.u16(), reader.index()};
    faults_.require(row.start < row.end && row.end <= code_.length,
                    "Illegal exception table range");
    faults_.require(row.handler < code_.length, "Illegal exception table handler");
    faults_.require(row.catchType == PoolIndex::kNone || file_.tag(row.catchType) == kClass,
                    "Catch type in exception table has bad constant type");
  }
  code_.variables.clear();
  code_.genericVariables.clear();
  checkTable(reader, Place::kInCode);
  faults_.require(reader.atEnd(), "Code segment has wrong length");
  checkVariablesAgree();
}

void AttributeCheck::checkLineNumbers(ByteReader rows) const {
  while (!rows.atEnd()) {
    faults_.require(rows.u16() < code_.length, "Invalid pc in LineNumberTable");
    rows.u16();
  }
}

// JVMS 4.7.13, 4.7.14
void AttributeCheck::checkLocalVariables(const PredefinedAttribute& attribute, ByteReader rows) {
  const bool isGeneric = attribute.kind == AttributeKind::kLocalVariableTypeTable;
  while (!rows.atEnd()) {
    const LocalVariable row = LocalVariable::read(rows);
    faults_.require(row.start < code_.length, "Invalid pc {} in {}", row.start, attribute.name);
    faults_.require(row.start + row.length <= code_.length, "Invalid length {} in {}", row.length,
                    attribute.name);
    requireTag(attribute.name, row.name, kUtf8);
    requireTag(attribute.name, row.descriptor, kUtf8);
    uint32_t slots = 1;
    if (isGeneric) {
      texts_.checkFieldName(row.name);
    } else {
      texts_.checkField(row.name, row.descriptor);
      slots = slotCount(kindOf(file_.utf8(row.descriptor)));
    }
    faults_.require(row.slot + slots <= code_.maxLocals, "Invalid index {} in {}", row.slot,
                    attribute.name);
    (isGeneric ? code_.genericVariables : code_.variables)
        .push_back(packRow(row.start, row.length, row.slot, numberOf(row.name)));
  }
}

void AttributeCheck::checkVariablesAgree() {
  if (code_.variables.empty() || file_.majorVersion() < kJava5) return;
  const auto nameOf = [&](uint64_t row) {
    return file_.utf8(static_cast<PoolIndex>(row & 0xFFFF));
  };
  if (const auto repeat = findRepeat(code_.variables)) {
    faults_.fail("Duplicated LocalVariableTable attribute entry '{}'", nameOf(*repeat));
  }
  if (const auto repeat = findRepeat(code_.genericVariables)) {
    faults_.fail("Duplicated LocalVariableTypeTable attribute entry '{}'", nameOf(*repeat));
  }
  for (const uint64_t row : code_.genericVariables) {
    faults_.require(std::ranges::binary_search(code_.variables, row),
                    "LVTT entry for '{}' does not match any LVT entry", nameOf(row));
  }
}

// JVMS 4.7.6
void AttributeCheck::checkInnerClasses(Bytes body) const {
  constexpr std::string_view kName = "InnerClasses";
  std::vector<uint64_t> rows;
  for (const InnerClassInfo& row : file_.innerClasses()) {
    requireTag(kName, row.inner, kClass);
    if (row.outer != PoolIndex::kNone) {
      requireTag(kName, row.outer, kClass);
      faults_.require(!file_.className(row.outer).starts_with('['),
                      "Outer class is an array class in InnerClasses attribute");
    }
    if (row.simpleName != PoolIndex::kNone) requireTag(kName, row.simpleName, kUtf8);
    faults_.require(row.inner != row.outer, "Class is both outer and inner class");
    checkClassFlags(row.flags);
    rows.push_back(packRow(numberOf(row.inner), numberOf(row.outer), numberOf(row.simpleName),
                           row.flags.bits));
  }
  if (file_.majorVersion() < kJava5) return;
  requireLength(kName, body, 2 + sizeof(uint64_t) * rows.size());
  faults_.require(!findRepeat(rows), "Duplicate entry in InnerClasses attribute");
}

void AttributeCheck::checkEnclosingMethod(ByteReader reader) const {
  requireTag("EnclosingMethod", reader.index(), kClass);
  const PoolIndex method = reader.index();
  if (method != PoolIndex::kNone) requireTag("EnclosingMethod", method, kNameAndType);
}

// JVMS 4.7.23
void AttributeCheck::checkBootstrapMethods(ByteReader reader) const {
  for (uint32_t methods = reader.u16(); methods > 0; --methods) {
    requireTag("BootstrapMethods", reader.index(), kMethodHandle);
    for (uint32_t arguments = reader.u16(); arguments > 0; --arguments) {
      const PoolIndex argument = reader.index();
      faults_.require(isLoadable(file_.tag(argument)), "argument_index {} has bad constant type",
                      numberOf(argument));
    }
  }
}

// JVMS 4.7.30
void AttributeCheck::checkRecord(ByteReader reader) {
  for (uint32_t count = reader.u16(); count > 0; --count) {
    const PoolIndex name = reader.index();
    const PoolIndex descriptor = reader.index();
    requireTag("Record", name, kUtf8);
    requireTag("Record", descriptor, kUtf8);
    texts_.checkField(name, descriptor);
    checkTable(reader, Place::kInComponent);
  }
  faults_.require(reader.atEnd(), "Record attribute has wrong length");
}

}  // namespace breve
