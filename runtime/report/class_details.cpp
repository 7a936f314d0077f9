#include "runtime/report/class_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "jit/listing/listing.h"
#include "runtime/report/method_table.h"
#include "vm/classes/resolution.h"

namespace breve::runtime {
namespace {

// By ConstantTag, as JVMS 4.4 has them.
constexpr auto kTagNames = std::to_array<std::string_view>({"",
                                                            "Utf8",
                                                            "",
                                                            "Integer",
                                                            "Float",
                                                            "Long",
                                                            "Double",
                                                            "Class",
                                                            "String",
                                                            "Fieldref",
                                                            "Methodref",
                                                            "InterfaceMethodref",
                                                            "NameAndType",
                                                            "",
                                                            "",
                                                            "MethodHandle",
                                                            "MethodType",
                                                            "Dynamic",
                                                            "InvokeDynamic",
                                                            "Module",
                                                            "Package"});

std::string declarationOf(const Class& type) {
  std::string text = type.isInterface()        ? "interface "
                     : type.flags.isAbstract() ? "abstract class "
                     : type.flags.isFinal()    ? "final class "
                                               : "class ";
  text += type.externalName();
  if (!type.isInterface() && type.superclass != nullptr) {
    text += " extends " + type.superclass->externalName();
  }
  const char* separator = type.isInterface() ? " extends " : " implements ";
  for (const Class* interface : type.interfaces) {
    text += std::exchange(separator, ", ") + interface->externalName();
  }
  return text;
}

std::vector<report::Constant> constantsOf(const ClassFile& file) {
  std::vector<report::Constant> constants;
  for (uint32_t i = 1; i < file.poolSize(); ++i) {
    const auto index = static_cast<PoolIndex>(i);
    if (file.tag(index) == ConstantTag::kUnusable) continue;
    constants.push_back({i, std::string(kTagNames[static_cast<size_t>(file.tag(index))]),
                         jit::describeConstant(file, index)});
  }
  return constants;
}

void describeFields(const Class& type, report::Class& described) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    for (const Field& field : holder->fields) {
      if (field.flags.isStatic() && holder != &type) continue;
      (field.flags.isStatic() ? described.staticFields : described.fields)
          .push_back({field.offset, 1U << sizeShift(field.type), sourceTypeName(field.descriptor()),
                      std::string(field.name()), holder->externalName()});
    }
  }
  if (!type.isInterface()) {
    described.fields.push_back(
        {offsetof(Object, type), sizeof(Object::type), {}, "class word", {}});
    described.fields.push_back(
        {offsetof(Object, status), sizeof(Object::status), {}, "lock and hash word", {}});
  }
  std::ranges::sort(described.fields, {}, &report::Field::offset);
  std::ranges::sort(described.staticFields, {}, &report::Field::offset);
  for (const ReferenceRun run : type.references) {
    described.references.push_back({run.offset, run.count});
  }
}

report::Slot slotOf(const Method& method, std::string remark) {
  return {std::string(method.name()) + parameterList(method), method.holder->externalName(),
          std::move(remark)};
}

std::string remarkOn(const Method& method) {
  switch (method.kind) {
    case MethodKind::kAbstract: return "abstract";
    case MethodKind::kConflictingDefaults: return "conflicting defaults: a call throws";
    case MethodKind::kNotPublic: return "not public: a call throws";
    default: break;
  }
  if (method.flags.hasAny(AccessFlags::kBridge)) return "bridge";
  return method.holder->isInterface() ? "default" : "";
}

std::vector<report::Slot> vtableOf(const Class& type) {
  std::vector<report::Slot> slots;
  for (const Method* method : std::span(type.vtable.get(), type.vtableLength)) {
    std::string remark = remarkOn(*method);
    const Class* above = method->holder->isInterface() ? nullptr : method->holder->superclass.get();
    if (above != nullptr && slots.size() < above->vtableLength) {
      remark += fmt::format("{}overrides {}", remark.empty() ? "" : ", ",
                            above->vtable.get()[slots.size()]->holder->externalName());
    }
    slots.push_back(slotOf(*method, std::move(remark)));
  }
  return slots;
}

std::vector<report::InterfaceTable> interfaceTablesOf(const Class& type) {
  std::vector<report::InterfaceTable> tables;
  if (type.isInterface()) return tables;
  type.forEachInterface([&](const Class& interface) {
    report::InterfaceTable& table = tables.emplace_back(interface.externalName());
    for (const Method* method :
         std::span(type.findInterface(interface)->methods.get(), interface.vtableLength)) {
      table.slots.push_back(slotOf(*method, remarkOn(*method)));
    }
  });
  std::ranges::sort(tables, {}, &report::InterfaceTable::name);
  return tables;
}

std::string whyNoSlot(const Method& method) {
  if (method.isConstructor()) return "a constructor is called directly";
  if (method.isClassInitializer()) return "only the VM calls a class's initializer";
  if (method.flags.isPrivate()) return "private: nothing can override it";
  if (method.flags.isStatic()) {
    const Class* above = method.holder->superclass;
    const Method* hidden =
        above == nullptr ? nullptr : lookUpMethod(*above, method.name(), method.descriptor());
    return hidden == nullptr || hidden->flags.isPrivate()
               ? "static: there is no receiver"
               : fmt::format("static: there is no receiver; it hides {}", hidden->qualifiedName());
  }
  return method.flags.isFinal() ? "final, and overrides no class's method"
                                : "in a final class, and overrides no class's method";
}

}  // namespace

report::Class describeClass(const Class& type) {
  report::Class described{.name = type.externalName(),
                          .declaration = declarationOf(type),
                          .interface = type.isInterface(),
                          .instanceSize = type.isInterface() ? 0 : type.instanceSize,
                          .constants = constantsOf(*type.file),
                          .vtable = vtableOf(type),
                          .interfaceTables = interfaceTablesOf(type)};
  describeFields(type, described);
  for (const Method& method : type.methods) {
    if (method.slot == Method::kNoSlot) {
      described.slotless.push_back(slotOf(method, whyNoSlot(method)));
    }
  }
  return described;
}

}  // namespace breve::runtime
