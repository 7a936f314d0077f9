#include "runtime/flight/schema.h"

#include <fmt/core.h>

#include <array>
#include <deque>
#include <unordered_map>

#include "runtime/boot_path/boot_classes.h"
#include "runtime/options/values.h"
#include "vm/base/fatal.h"
#include "vm/classfile/byte_reader.h"
#include "vm/library/flight_names.h"

namespace breve::runtime::flight {
namespace {

Type::Form formOf(std::string_view name) {
  if (name == "java.lang.String") return Type::Form::kText;
  if (name == "float") return Type::Form::kFloat;
  if (isAmong(name, "boolean byte")) return Type::Form::kByte;
  return isAmong(name, "char short int long") ? Type::Form::kNumber : Type::Form::kFields;
}

// Reads the file from which the library takes the same types, in the format of DataOutput.
class Schema {
 public:
  explicit Schema(Bytes file) : reader_(file) {
    for (uint32_t count = reader_.u32(); count > 0; --count) readType();
    for (Type& type : types_) {
      for (TypeField& field : type.fields) field.type = byName.at(fieldTypes_.at(&field));
    }
    fieldTypes_ = {};
  }

  std::unordered_map<std::string_view, const Type*> byName;
  std::array<const Type*, kFirstLibraryId> byId{};

 private:
  struct DeclaredField {
    std::string_view name;
    std::string_view type;
    bool isConstant = false;
  };

  std::string_view text() {
    const Bytes bytes = reader_.take(reader_.u16());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  bool flag() { return reader_.u8() != 0; }
  void skipTexts(int count) {
    while (count-- > 0) text();
  }

  DeclaredField readField() {
    DeclaredField field{text(), text()};
    skipTexts(2);
    field.isConstant = flag();
    reader_.skip(2);
    skipTexts(3);
    reader_.skip(1);
    return field;
  }

  void readType() {
    std::vector<DeclaredField> declared(reader_.u32());
    for (DeclaredField& field : declared) field = readField();
    Type& type = types_.emplace_back();
    type.name = text();
    type.form = formOf(type.name);
    skipTexts(3);
    const bool hasThread = flag();
    const bool hasStack = flag();
    const bool hasDuration = flag();
    const bool isPeriodic = !text().empty();
    reader_.skip(2);
    skipTexts(library::since(25) ? 1 : 0);
    reader_.skip((library::since(21) ? 2 : 1) + sizeof(uint32_t));
    type.id = reader_.u32();
    const bool isEvent = flag();
    reader_.skip(1);

    std::vector<DeclaredField> fields;
    if (isEvent) {
      fields.push_back({"startTime", "long"});
      if (hasDuration && !isPeriodic) fields.push_back({"duration", "long"});
      if (hasThread) fields.push_back({"eventThread", "java.lang.Thread", true});
      if (hasStack && !isPeriodic) fields.push_back({"stackTrace", "jdk.types.StackTrace", true});
    }
    fields.insert(fields.end(), declared.begin(), declared.end());
    type.fields.reserve(fields.size());
    for (const DeclaredField& field : fields) {
      type.fields.push_back({std::string(field.name), nullptr, field.isConstant});
      fieldTypes_[&type.fields.back()] = field.type;
    }
    byName[type.name] = byId.at(type.id) = &type;
  }

  ByteReader reader_;
  std::deque<Type> types_;
  std::unordered_map<const TypeField*, std::string_view> fieldTypes_;
};

const Schema& schema() {
  static const Schema& instance = *[] {
    const auto file = readFromImage(library::flight::kModule, library::flight::kTypesFile);
    if (!file) fatal("the JDK's image lacks the types of Flight Recorder");
    return new Schema(file->bytes);
  }();
  return instance;
}

}  // namespace

const Type* findType(std::string_view name) {
  const auto found = schema().byName.find(name);
  return found == schema().byName.end() ? nullptr : found->second;
}

const Type* findType(int64_t id) {
  return id >= 0 && id < kFirstLibraryId ? schema().byId[id] : nullptr;
}

const Type& typeNamed(std::string_view name) {
  const Type* type = findType(name);
  if (type == nullptr) fatal(fmt::format("this JDK's Flight Recorder has no type {}", name));
  return *type;
}

const Type* enabledEvent(std::string_view name) {
  const Type* type = findType(name);
  return type != nullptr && type->settings.isEnabled ? type : nullptr;
}

}  // namespace breve::runtime::flight
