#include "vm/classfile/class_writer.h"

#include "vm/classfile/byte_reader.h"

namespace breve {
namespace {

// Appends each number as a big-endian u2 (JVMS 4).
template <typename... Numbers>
void put(std::vector<uint8_t>& bytes, Numbers... numbers) {
  ((bytes.push_back(static_cast<uint8_t>(numbers >> 8)),
    bytes.push_back(static_cast<uint8_t>(numbers))),
   ...);
}

void append(std::vector<uint8_t>& bytes, const auto& more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

Opcode ofKind(Opcode forInt, Kind kind) { return forInt + static_cast<int>(kind); }

}  // namespace

ClassWriter::ClassWriter(std::string_view name, std::string_view superclass)
    : thisClass_(constant(ConstantTag::kClass, {utf8(name)})),
      superclass_(constant(ConstantTag::kClass, {utf8(superclass)})) {}

ClassWriter::ClassWriter(const ClassFile& file)
    : minorVersion_(file.minorVersion()), majorVersion_(file.majorVersion()) {
  const Bytes pool = file.poolBytes();
  pool_ = {static_cast<uint16_t>(file.poolSize()), {pool.begin(), pool.end()}};
  ByteReader reader({pool.data() + pool.size(), file.bytes().data() + file.bytes().size()});
  flags_ = reader.u16();
  thisClass_ = reader.u16();
  superclass_ = reader.u16();
  const auto readTable = [&](auto skipEntry) {
    const uint16_t count = reader.u16();
    const uint8_t* first = reader.position();
    for (uint16_t i = 0; i < count; ++i) skipEntry();
    return Table{count, {first, reader.position()}};
  };
  const auto skipAttribute = [&] {
    reader.index();
    reader.skip(reader.u32());
  };
  const auto skipMember = [&] {
    reader.skip(3 * sizeof(uint16_t));
    readTable(skipAttribute);
  };
  interfaces_ = readTable([&] { reader.index(); });
  fields_ = readTable(skipMember);
  methods_ = readTable(skipMember);
  attributes_ = readTable(skipAttribute);
}

uint16_t ClassWriter::utf8(std::string_view text) {
  const uint16_t index = constant(ConstantTag::kUtf8, {static_cast<uint16_t>(text.size())});
  append(pool_.bytes, text);
  return index;
}

uint16_t ClassWriter::constant(ConstantTag tag, std::initializer_list<uint16_t> links) {
  pool_.bytes.push_back(static_cast<uint8_t>(tag));
  for (const uint16_t link : links) put(pool_.bytes, link);
  return pool_.count++;
}

uint16_t ClassWriter::member(ConstantTag tag, uint16_t holder, const NameAndType& member) {
  return constant(tag, {holder, constant(ConstantTag::kNameAndType,
                                         {utf8(member.name), utf8(member.descriptor)})});
}

void ClassWriter::addInterface(std::string_view name) {
  ++interfaces_.count;
  put(interfaces_.bytes, constant(ConstantTag::kClass, {utf8(name)}));
}

void ClassWriter::addField(uint16_t flags, const NameAndType& field) {
  ++fields_.count;
  const uint16_t name = utf8(field.name);
  put(fields_.bytes, flags, name, utf8(field.descriptor), 0);
}

void ClassWriter::addMethod(uint16_t flags, const NameAndType& method, uint32_t maxStack,
                            uint32_t maxLocals) {
  constexpr size_t kCodeOverhead = 12;  // JVMS 4.7.3
  ++methods_.count;
  put(methods_.bytes, flags);
  for (const std::string_view text : {method.name, method.descriptor})
    put(methods_.bytes, utf8(text));
  put(methods_.bytes, 1, utf8("Code"), 0, code_.size() + kCodeOverhead);
  put(methods_.bytes, maxStack, maxLocals, 0, code_.size());
  append(methods_.bytes, code_);
  put(methods_.bytes, 0, 0);  // handlers and attributes
  code_.clear();
}

std::vector<uint8_t> ClassWriter::finish() {
  std::vector<uint8_t> bytes;
  const auto putTable = [&](const Table& table) {
    put(bytes, table.count);
    append(bytes, table.bytes);
  };
  put(bytes, 0xCAFE, 0xBABE, minorVersion_, majorVersion_);
  putTable(pool_);
  put(bytes, flags_, thisClass_, superclass_);
  for (const Table* table : {&interfaces_, &fields_, &methods_, &attributes_}) putTable(*table);
  return bytes;
}

void ClassWriter::emit(Opcode opcode) { code_.push_back(static_cast<uint8_t>(opcode)); }

void ClassWriter::emit(Opcode opcode, uint16_t operand) {
  emit(opcode);
  put(code_, operand);
}

void ClassWriter::load(Kind kind, uint32_t local) {
  emit(ofKind(Opcode::kIload, kind));
  code_.push_back(static_cast<uint8_t>(local));
}

void ClassWriter::store(Kind kind, uint32_t local) {
  emit(ofKind(Opcode::kIstore, kind));
  code_.push_back(static_cast<uint8_t>(local));
}

void ClassWriter::returnValue(Kind kind) { emit(ofKind(Opcode::kIreturn, kind)); }

void ClassWriter::pushInt(int16_t value) { emit(Opcode::kSipush, static_cast<uint16_t>(value)); }

void ClassWriter::pushString(std::string_view text) {
  emit(Opcode::kLdcW, constant(ConstantTag::kString, {utf8(text)}));
}

void ClassWriter::useClass(Opcode opcode, std::string_view className) {
  emit(opcode, constant(ConstantTag::kClass, {utf8(className)}));
}

void ClassWriter::useOwnField(Opcode opcode, const NameAndType& field) {
  emit(opcode, member(ConstantTag::kField, thisClass_, field));
}

void ClassWriter::invoke(Opcode opcode, std::string_view className, const NameAndType& method,
                         bool isOfInterface) {
  emit(opcode, member(isOfInterface ? ConstantTag::kInterfaceMethod : ConstantTag::kMethod,
                      constant(ConstantTag::kClass, {utf8(className)}), method));
  if (opcode == Opcode::kInvokeinterface) put(code_, (1 + parameterSlots(method.descriptor)) << 8);
}

}  // namespace breve
