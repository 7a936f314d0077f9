#include "vm/classfile/pool_texts.h"

#include <array>
#include <functional>

#include "vm/classfile/descriptor.h"
#include "vm/classfile/spelling.h"
#include "vm/classfile/versions.h"

namespace breve {

enum class PoolTexts::Role : uint8_t {
  kClassName,
  kFieldName,
  kMethodName,
  kFieldDescriptor,
  kMethodDescriptor,
};

bool PoolTexts::isLegalAs(Role role, PoolIndex index) {
  static constexpr std::array kRules = {isClassName, isFieldName, isMethodName, isFieldDescriptor,
                                        isMethodDescriptor};
  const auto position = static_cast<size_t>(role);
  uint8_t& legalRoles = facts_[numberOf(index)].legalRoles;
  if ((legalRoles >> position & 1) != 0) return true;
  if (!kRules[position](file_.utf8(index), file_.majorVersion())) return false;
  legalRoles |= 1U << position;
  return true;
}

void PoolTexts::checkName(Role role, PoolIndex name, std::string_view noun) {
  if (isLegalAs(role, name)) return;
  throwFormatError(R"(Illegal {} name "{}" in class {})", noun, file_.utf8(name),
                   faults_.className());
}

void PoolTexts::refuseDescriptor(std::string_view noun, std::string_view name,
                                 PoolIndex descriptor) const {
  throwFormatError(R"({} "{}" in class {} has illegal signature "{}")", noun, name,
                   faults_.className(), file_.utf8(descriptor));
}

void PoolTexts::checkClassName(PoolIndex name) {
  faults_.require(isLegalAs(Role::kClassName, name), R"(Illegal class name "{}")",
                  file_.utf8(name));
}

void PoolTexts::checkFieldName(PoolIndex name) { checkName(Role::kFieldName, name, "field"); }

void PoolTexts::checkField(PoolIndex name, PoolIndex descriptor) {
  checkFieldName(name);
  if (!isLegalAs(Role::kFieldDescriptor, descriptor)) {
    refuseDescriptor("Field", file_.utf8(name), descriptor);
  }
}

void PoolTexts::checkMethod(PoolIndex name, PoolIndex descriptor) {
  checkName(Role::kMethodName, name, "method");
  checkMethodDescriptor(file_.utf8(name), descriptor);
}

void PoolTexts::checkMethodDescriptor(std::string_view name, PoolIndex descriptor) {
  const std::string_view text = file_.utf8(descriptor);
  bool isLegal = isLegalAs(Role::kMethodDescriptor, descriptor);
  if (name.starts_with('<')) isLegal = isLegal && text.ends_with('V');
  if (name == "<clinit>" && file_.majorVersion() >= kJava7) isLegal = text == "()V";
  if (!isLegal) refuseDescriptor("Method", name, descriptor);
}

uint32_t PoolTexts::parameterSlotsOf(PoolIndex descriptor) {
  uint32_t& known = facts_[numberOf(descriptor)].slotsPlusOne;
  if (known == 0) known = parameterSlots(file_.utf8(descriptor)) + 1;
  return known - 1;
}

size_t PoolTexts::hashOf(PoolIndex index) {
  size_t& known = facts_[numberOf(index)].hash;
  if (known == 0) known = std::hash<std::string_view>()(file_.utf8(index)) | 1;
  return known;
}

}  // namespace breve
