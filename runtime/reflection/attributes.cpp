#include "runtime/reflection/attributes.h"

#include <algorithm>

#include "runtime/reflection/added_constants.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve::runtime {

Declaration::Declaration(Thread& thread, const Field& field)
    : Declaration(
          thread, field.holder->newestVersion(),
          field.holder->newestVersion().file->fields()[&field - field.holder->fields.data()]) {}

Declaration::Declaration(Thread& thread, const Method& method)
    : Declaration(thread, method.current().source(), *method.current().info) {}

Array* attributeBytes(Thread& thread, const Class& version, AttributeTable table,
                      std::string_view name) {
  std::optional<Bytes> body = version.file->attribute(table, name);
  std::optional<std::vector<uint8_t>> translated;
  if (body && version.isLaterVersion()) {
    translated = translateAnnotations(version, name, *body);
    body = translated;
  }
  if (!body) return nullptr;
  Array* bytes = newArray(thread, BasicType::kByte, static_cast<int32_t>(body->size()));
  std::ranges::copy(*body, bytes->elements<uint8_t>().begin());
  return bytes;
}

Object* genericSignature(Thread& thread, const ClassFile& file, AttributeTable table) {
  const PoolIndex index = file.indexAttribute(table, "Signature");
  return index == PoolIndex::kNone ? nullptr : newString(thread, file.utf8(index));
}

PoolIndex checkedIndex(Thread& thread, const ClassFile& file, int32_t index,
                       std::initializer_list<ConstantTag> tags) {
  if (index <= 0 || static_cast<uint32_t>(index) >= file.poolSize()) {
    raise(thread, library::illegalArgumentException, "Constant pool index out of bounds");
  }
  const auto entry = static_cast<PoolIndex>(index);
  if (tags.size() != 0 && std::ranges::count(tags, file.tag(entry)) == 0) {
    raise(thread, library::illegalArgumentException, "Wrong type at constant pool index");
  }
  return entry;
}

Class& loadClassAt(Thread& thread, Class& owner, PoolIndex index) {
  // No loader knows a hidden class by its name.
  if (index == owner.file->thisClass()) return owner.self();
  return loadClass(thread, *owner.loader, owner.file->className(index));
}

}  // namespace breve::runtime
