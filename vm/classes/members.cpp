// Making the fields and methods of a class.
#include <algorithm>

#include "vm/base/arena.h"
#include "vm/classes/creation.h"
#include "vm/library/injected_fields.h"
#include "vm/library/known_fields.h"
#include "vm/library/known_methods.h"

namespace breve {
namespace {

void describe(Member& member, Class& holder, const MemberInfo& info) {
  member.identify(holder, holder.file->utf8(info.name), holder.file->utf8(info.descriptor));
  member.info = &info;
  member.flags = info.flags;
  member.hints = info.hints;
}

void createFields(Class& type) {
  const auto isInjectedHere = [&](const InjectedField& field) {
    return field.holder == type.name && type.loader->isBoot() && field.isNeeded();
  };
  const std::span<const MemberInfo> declared = type.file->fields();
  type.fields = type.arena->makeArray<Field>(
      declared.size() + std::ranges::count_if(kInjectedFields, isInjectedHere));
  auto next = type.fields.begin();
  for (const MemberInfo& info : declared) describe(*next++, type, info);
  for (const InjectedField& injected : kInjectedFields) {
    if (!isInjectedHere(injected)) continue;
    next->flags = {AccessFlags::kPrivate | AccessFlags::kSynthetic};
    (next++)->identify(type, type.arena->copy(injected.name),
                       type.arena->copy(injected.descriptor));
  }
  for (Field& field : type.fields) field.type = basicTypeOf(field.descriptor()[0]);
}

void createMethod(Method& method, Class& type, const MemberInfo& info) {
  describe(method, type, info);
  // JVMS 4.6: the flags of an initializer are ignored.
  if (method.isClassInitializer()) method.flags = {AccessFlags::kStatic};
  method.readDescriptor();
  if (method.flags.isNative()) method.kind = MethodKind::kNative;
  if (method.flags.isAbstract()) method.kind = MethodKind::kAbstract;
}

}  // namespace

void createMethods(Class& type) {
  const std::span<const MemberInfo> declared = type.file->methods();
  type.methods = type.arena->makeArray<Method>(declared.size());
  for (size_t i = 0; i < declared.size(); ++i) {
    Method& method = type.methods[i];
    createMethod(method, type, declared[i]);
    type.declaresFinalMethods |= method.flags.isFinal() && method.isVirtual();
    type.declaresDefaults |=
        type.isInterface() && !method.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kStatic);
  }
}

void createMembers(Class& type) {
  createFields(type);
  createMethods(type);
  type.indexMembers();
  if (!type.loader->isBoot()) return;
  markKnownFields(type);
  markKnownMethods(type);
}

}  // namespace breve
