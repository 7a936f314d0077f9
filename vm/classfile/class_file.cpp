#include "vm/classfile/class_file.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/byte_reader.h"
#include "vm/classfile/modifiers.h"

namespace breve {
namespace {

template <typename ReadRow>
auto readRows(ByteReader& reader, size_t count, ReadRow readRow) {
  std::vector<decltype(readRow(reader))> rows;
  rows.reserve(count);
  for (size_t i = 0; i < count; ++i) rows.push_back(readRow(reader));
  return rows;
}

std::vector<PoolIndex> readIndices(ByteReader& reader) {
  return readRows(reader, reader.u16(), [](ByteReader& row) { return row.index(); });
}

}  // namespace

BootstrapMethod ClassFile::bootstrapMethod(PoolIndex dynamic) const {
  ByteReader reader(bytes().subspan(table<uint32_t>(bootstrapMethods_)[u16(dynamic, 1)]));
  return {reader.index(), readIndices(reader)};
}

BasicType ClassFile::typeOfConstant(PoolIndex loadable) const {
  switch (tag(loadable)) {
    case ConstantTag::kInteger: return BasicType::kInt;
    case ConstantTag::kFloat: return BasicType::kFloat;
    case ConstantTag::kLong: return BasicType::kLong;
    case ConstantTag::kDouble: return BasicType::kDouble;
    case ConstantTag::kDynamic: return basicTypeOf(nameAndType(loadable).descriptor[0]);
    default: return BasicType::kReference;
  }
}

std::optional<Bytes> ClassFile::attribute(AttributeTable table, std::string_view name) const {
  std::optional<Bytes> first;
  forEachAttribute(*this, table, name, [&](Bytes body) {
    if (!first) first = body;
  });
  if (!first) return std::nullopt;
  const PredefinedAttribute* predefined = findPredefinedAttribute(name);
  return predefined != nullptr && majorVersion_ < predefined->sinceVersion ? std::nullopt : first;
}

PoolIndex ClassFile::indexAttribute(AttributeTable table, std::string_view name) const {
  const std::optional<Bytes> body = attribute(table, name);
  return body && body->size() == sizeof(PoolIndex) ? ByteReader(*body).index() : PoolIndex::kNone;
}

std::optional<std::vector<PoolIndex>> ClassFile::listAttribute(AttributeTable table,
                                                               std::string_view name) const {
  const std::optional<Bytes> body = attribute(table, name);
  if (!body) return std::nullopt;
  ByteReader reader(*body);
  return readIndices(reader);
}

Code ClassFile::code(const MemberInfo& method) const {
  ByteReader reader(attribute(method.attributes, "Code").value_or(Bytes{}));
  Code code{.maxStack = reader.u16(), .maxLocals = reader.u16()};
  code.bytes = reader.take(reader.u32());
  code.handlers = readRows(reader, reader.u16(), [](ByteReader& row) {
    return ExceptionHandler{row.u16(), row.u16(), row.u16(), row.index()};
  });
  code.attributes = tableAt(bytes(), reader);
  return code;
}

int32_t ClassFile::lineNumber(const MemberInfo& method, uint32_t bci) const {
  if (!hasCode(method.flags)) return -1;
  int32_t bestLine = -1;
  uint32_t bestStart = 0;
  forEachAttribute(*this, code(method).attributes, "LineNumberTable", [&](Bytes body) {
    ByteReader reader(body);
    for (uint32_t count = reader.u16(); count > 0; --count) {
      const uint32_t start = reader.u16();
      const uint16_t line = reader.u16();
      const bool isSettled = bestLine >= 0 && bestStart == bci;
      if (isSettled || start > bci || start < bestStart) continue;
      bestStart = start;
      bestLine = line;
    }
  });
  return bestLine;
}

std::string_view ClassFile::localName(const MemberInfo& method, uint32_t slot, uint32_t bci) const {
  std::string_view name;
  if (!hasCode(method.flags)) return name;
  forEachLocalVariable(*this, method, "LocalVariableTable", [&](const LocalVariable& variable) {
    const bool isInScope = variable.start <= bci && bci <= variable.start + variable.length;
    if (name.empty() && variable.slot == slot && isInScope) name = utf8(variable.name);
  });
  return name;
}

Bytes ClassFile::poolBytes() const {
  constexpr size_t kBeforePool = 10;
  // The flags, this class, the superclass, and the counts of interfaces and fields.
  constexpr size_t kAfterPool = 10;
  const auto memberSize = [](std::span<const MemberInfo> members) {
    return members.empty() ? 0 : sizeof(uint16_t) * 3;
  };
  // The first table of attributes after the pool tells where that ends.
  size_t end = static_cast<uint32_t>(!fields().empty()    ? fields()[0].attributes
                                     : !methods().empty() ? methods()[0].attributes
                                                          : attributes());
  end -= fields().empty() ? memberSize(methods()) + sizeof(uint16_t) : memberSize(fields());
  return bytes().subspan(kBeforePool, end - kAfterPool - interfaces().size_bytes() - kBeforePool);
}

std::optional<std::vector<ParameterInfo>> ClassFile::parameters(const MemberInfo& method) const {
  const std::optional<Bytes> body = attribute(method.attributes, "MethodParameters");
  if (!body) return std::nullopt;
  ByteReader reader(*body);
  return readRows(reader, reader.u8(),
                  [](ByteReader& row) { return ParameterInfo{row.index(), {row.u16()}}; });
}

std::vector<InnerClassInfo> ClassFile::innerClasses() const {
  const std::optional<Bytes> body = attribute(attributes_, "InnerClasses");
  if (!body) return {};
  ByteReader reader(*body);
  return readRows(reader, reader.u16(), [&](ByteReader& row) {
    return InnerClassInfo{row.index(), row.index(), row.index(),
                          innerClassFlags(row.u16(), majorVersion_)};
  });
}

std::optional<EnclosingMethodInfo> ClassFile::enclosingMethod() const {
  const std::optional<Bytes> body = attribute(attributes_, "EnclosingMethod");
  if (!body) return std::nullopt;
  ByteReader reader(*body);
  return EnclosingMethodInfo{reader.index(), reader.index()};
}

std::optional<std::vector<MemberInfo>> ClassFile::recordComponents() const {
  const std::optional<Bytes> body = attribute(attributes_, "Record");
  if (!body) return std::nullopt;
  ByteReader reader(*body);
  return readRows(reader, reader.u16(), [&](ByteReader& row) {
    const MemberInfo component{
        .name = row.index(), .descriptor = row.index(), .attributes = tableAt(bytes(), row)};
    readAttributes(row, [](const Attribute&) {});
    return component;
  });
}

}  // namespace breve
