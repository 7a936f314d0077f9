#include "runtime/report/method_table.h"

#include "vm/classes/loader.h"
#include "vm/classes/modules.h"

namespace breve::runtime {
namespace {

// The application's loader defines the JDK's tools.
bool isOfJdk(const Class& type) {
  return type.loader->isPrivileged() || type.module().name.starts_with("jdk.");
}

}  // namespace

MethodRecord& MethodTable::of(const Method& method) {
  MethodRecord*& record = byMethod_[&method];
  if (record == nullptr) {
    records_.push_back({static_cast<report::MethodIndex>(records_.size()),
                        &method,
                        {.holder = nameOf(*method.holder),
                         .name = std::string(method.name()),
                         .descriptor = std::string(method.descriptor()),
                         .parameters = parameterList(method),
                         .library = isOfJdk(*method.holder)},
                        {},
                        {},
                        {},
                        {}});
    record = &records_.back();
  }
  return *record;
}

MethodRecord* MethodTable::find(const Method& method) {
  const auto found = byMethod_.find(&method);
  return found == byMethod_.end() ? nullptr : found->second;
}

const std::string& MethodTable::nameOf(const Class& type) {
  if (!isPermanent(type)) return *keep(type.externalName());
  const std::string*& name = names_[&type];
  if (name == nullptr) name = keep(type.externalName());
  return *name;
}

const std::string& MethodTable::nameOf(const Method& method) {
  const auto spell = [&] { return keep(method.qualifiedName() + parameterList(method)); };
  if (!isPermanent(*method.holder)) return *spell();
  const std::string*& name = names_[&method];
  if (name == nullptr) name = spell();
  return *name;
}

void MethodTable::noteOrigin(const Class& type, std::string_view origin) {
  origins_[&type] = keep(std::string(origin));
}

std::string MethodTable::originOf(const Class& type) const {
  const auto found = origins_.find(&type);
  return found == origins_.end() ? "" : *found->second;
}

void MethodTable::forget(const Class& type) {
  for (const Method& method : type.methods) {
    if (const auto record = byMethod_.extract(&method)) record.mapped()->method = nullptr;
  }
  origins_.erase(&type);
}

std::string parameterList(const Method& method) {
  std::string list = "(";
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    const std::string name = sourceTypeName(type);
    list.append(list.size() > 1 ? ", " : "").append(name, name.find_last_of(".$") + 1);
  });
  return list + ')';
}

}  // namespace breve::runtime
