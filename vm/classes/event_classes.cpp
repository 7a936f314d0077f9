#include "vm/classes/event_classes.h"

#include <algorithm>
#include <array>

#include "vm/classes/loader.h"
#include "vm/classfile/class_writer.h"
#include "vm/library/flight_names.h"

namespace breve {
namespace {

namespace names = library::flight;

constexpr auto kTimeFields = std::to_array<NameAndType>({{"startTime", "J"}, {"duration", "J"}});
constexpr auto kMethods = std::to_array<NameAndType>({{"begin", "()V"},
                                                      {"end", "()V"},
                                                      {"commit", "()V"},
                                                      {"isEnabled", "()Z"},
                                                      {"shouldCommit", "()Z"}});

bool declaresAny(const ClassFile& file, std::span<const MemberInfo> members,
                 std::span<const NameAndType> sought) {
  return std::ranges::any_of(members, [&](const MemberInfo& member) {
    return std::ranges::any_of(sought, [&](const NameAndType& each) {
      return file.utf8(member.name) == each.name && file.utf8(member.descriptor) == each.descriptor;
    });
  });
}

}  // namespace

void noteIfEvent(Class& type) {
  if (type.superclass == nullptr) return;
  type.isEvent =
      type.superclass->isEvent || (type.name == names::baseEvent.name() && type.loader->isBoot());
  if (!type.isEvent || type.name != names::publicEvent.name()) return;
  // These are final only to keep source code from overriding them.
  for (Method& method : type.methods) method.flags.bits &= ~AccessFlags::kFinal;
}

bool isEventOfBase(const ClassFile& file) {
  return file.superclass() != PoolIndex::kNone &&
         file.className(file.superclass()) == names::baseEvent.name();
}

bool takesEventMembers(const ClassFile& file) {
  constexpr uint32_t kConstantsAdded = 32;
  const std::array configuration{names::configurationField(isEventOfBase(file))};
  return !file.flags().isAbstract() && file.poolSize() + kConstantsAdded <= UINT16_MAX &&
         !declaresAny(file, file.methods(), kMethods) &&
         !declaresAny(file, file.fields(), kTimeFields) &&
         !declaresAny(file, file.fields(), configuration);
}

std::vector<uint8_t> withEventMembers(const ClassFile& file) {
  constexpr uint16_t kHidden = AccessFlags::kPrivate | AccessFlags::kSynthetic;
  ClassWriter writer(file);
  writer.addField(kHidden | AccessFlags::kStatic, names::configurationField(isEventOfBase(file)));
  for (const NameAndType& field : kTimeFields)
    writer.addField(kHidden | AccessFlags::kTransient, field);
  for (const NameAndType& method : kMethods) {
    if (method.descriptor.ends_with('Z')) {
      writer.emit(Opcode::kIconst0);
      writer.returnValue(Kind::kInt);
    } else {
      writer.emit(Opcode::kReturn);
    }
    writer.addMethod(AccessFlags::kPublic | AccessFlags::kSynthetic, method, 1, 1);
  }
  return writer.finish();
}

const Field* eventConfigurationField(const Class& type) {
  if (!type.isEvent || type.file == nullptr) return nullptr;
  const NameAndType sought = names::configurationField(isEventOfBase(*type.file));
  const Field* field = type.findField(sought.name, sought.descriptor);
  return field != nullptr && field->flags.isStatic() ? field : nullptr;
}

}  // namespace breve
