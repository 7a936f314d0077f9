#include "runtime/reflection/reflected.h"

#include <vector>

#include "runtime/reflection/attributes.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/invoke/method_type.h"
#include "vm/library/reflection_names.h"
#include "vm/model/trusted_finals.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

// The flags that JVMS 4.5 and 4.6 define.
constexpr uint16_t kFieldModifiers = 0x50df;
constexpr uint16_t kMethodModifiers = 0x1dff;

const library::ReflectedExecutable& layoutOf(Object* executable) {
  // Both classes are final.
  if (executable->type == library::reflectedMethod.type.ifLoaded()) return library::reflectedMethod;
  return library::reflectedConstructor;
}

Object* newMember(Thread& thread, const library::ReflectedMember& layout,
                  const Declaration& declared) {
  const Class& version = declared.version;
  const Rooted member(thread, layout.type.allocate(thread));
  layout.holder.set(member, version.self().mirror);
  layout.signature.set(member, genericSignature(thread, *version.file, declared.info.attributes));
  layout.annotations.set(member,
                         attributeBytes(thread, version, declared.info.attributes, kAnnotations));
  return member.get();
}

Array* loadParameterTypes(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    types.push_back(&loadType(thread, *method.holder->loader, type));
  });
  return newMirrorArray(thread, types);
}

Array* loadExceptionTypes(Thread& thread, const Declaration& declared) {
  std::vector<Class*> types;
  if (const auto listed =
          declared.version.file->listAttribute(declared.info.attributes, "Exceptions")) {
    for (const PoolIndex index : *listed)
      types.push_back(&loadClassAt(thread, declared.version, index));
  }
  return newMirrorArray(thread, types);
}

// The methods that later versions have added count downwards from -1, the oldest first.
int32_t slotOf(const Method& method) {
  const Class& holder = *method.holder;
  if (method.info != nullptr) return static_cast<int32_t>(&method - holder.methods.data());
  int32_t slot = 0;
  for (const AddedMethod* added = holder.history->addedMethods; added != nullptr;
       added = added->next) {
    if (slot != 0 || &added->method == &method) --slot;
  }
  return slot;
}

Method& methodAt(const Class& holder, int32_t slot) {
  if (slot >= 0) return holder.methods[slot];
  AddedMethod* added = holder.history->addedMethods;
  for (int32_t at = slotOf(added->method); at != slot; ++at) added = added->next;
  return added->method;
}

Object* newExecutable(Thread& thread, const library::ReflectedExecutable& layout,
                      const Method& method) {
  const Declaration declared(thread, method);
  const Rooted executable(thread, newMember(thread, layout, declared));
  layout.slot.set(executable, slotOf(method));
  layout.modifiers.set(executable, method.flags.bits & kMethodModifiers);
  layout.parameterTypes.set(executable, loadParameterTypes(thread, method));
  layout.exceptionTypes.set(executable, loadExceptionTypes(thread, declared));
  layout.parameterAnnotations.set(executable,
                                  attributeBytes(thread, declared.version, declared.info.attributes,
                                                 "RuntimeVisibleParameterAnnotations"));
  return executable.get();
}

}  // namespace

Field& fieldOfReflected(Object* field) {
  const NoSafepoint noSafepoint;
  const auto& layout = library::reflectedField;
  return classOfMirror(layout.holder.get(field)).fields[layout.slot.get(field)];
}

Method& methodOfReflected(Object* executable) {
  const NoSafepoint noSafepoint;
  const auto& layout = layoutOf(executable);
  return methodAt(classOfMirror(layout.holder.get(executable)), layout.slot.get(executable));
}

Array* parameterTypesOf(Object* executable) {
  const NoSafepoint noSafepoint;
  return layoutOf(executable).parameterTypes.get(executable)->asArray();
}

Object* reflectField(Thread& thread, Field& field) {
  const auto& layout = library::reflectedField;
  const Class& holder = *field.holder;
  const Declaration declared(thread, field);
  const Rooted result(thread, newMember(thread, layout, declared));
  layout.slot.set(result, static_cast<int32_t>(&field - holder.fields.data()));
  layout.modifiers.set(result, field.flags.bits & kFieldModifiers);
  layout.trustedFinal.set(result, isTrustedFinal(field));
  layout.name.set(result, internString(thread, field.name()));
  layout.valueType.set(result, loadType(thread, *holder.loader, field.descriptor()).mirror);
  return result.get();
}

Object* reflectMethod(Thread& thread, Method& method) {
  Class& holder = *method.holder;
  link(thread, holder);  // whoever has the object may call the method through its slot
  if (method.isConstructor()) return newExecutable(thread, library::reflectedConstructor, method);
  const auto& layout = library::reflectedMethod;
  const Rooted result(thread, newExecutable(thread, layout, method));
  layout.name.set(result, internString(thread, method.name()));
  layout.returnType.set(result,
                        loadType(thread, *holder.loader, returnType(method.descriptor())).mirror);
  const Declaration declared(thread, method);
  layout.annotationDefault.set(
      result,
      attributeBytes(thread, declared.version, declared.info.attributes, "AnnotationDefault"));
  return result.get();
}

Object* reflectComponent(Thread& thread, Class& record, const MemberInfo& component) {
  const auto& layout = library::reflectedComponent;
  const std::string_view name = record.file->utf8(component.name);
  const std::string_view descriptor = record.file->utf8(component.descriptor);
  const Declaration declared(thread, record, component);
  const Rooted result(thread, newMember(thread, layout, declared));
  layout.name.set(result, internString(thread, name));
  layout.valueType.set(result, loadType(thread, *record.loader, descriptor).mirror);
  layout.typeAnnotations.set(
      result, attributeBytes(thread, record, component.attributes, kTypeAnnotations));
  if (Method* accessor = record.self().findMethod(name, std::string("()").append(descriptor))) {
    layout.accessor.set(result, reflectMethod(thread, *accessor));
  }
  return result.get();
}

Object* reflectParameters(Thread& thread, Handle executable) {
  const Declaration declared(thread, methodOfReflected(executable.get()));
  const ClassFile& file = *declared.version.file;
  const auto parameters = file.parameters(declared.info);
  if (!parameters) return nullptr;
  const auto count = static_cast<int32_t>(parameters->size());
  const Rooted result(thread, library::parameter.newArray(thread, count));
  for (int32_t i = 0; i < count; ++i) {
    const ParameterInfo& info = (*parameters)[i];
    Rooted name(thread);
    if (info.name != PoolIndex::kNone) {
      const PoolIndex text =
          checkedIndex(thread, file, static_cast<int32_t>(info.name), {ConstantTag::kUtf8});
      name.set(newString(thread, file.utf8(text)));
    }
    Object* parameter =
        library::newParameter.construct(thread, name, int32_t{info.flags.bits}, executable, i);
    result.array()->put(i, parameter);
  }
  return result.get();
}

}  // namespace breve::runtime
