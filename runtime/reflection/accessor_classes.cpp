#include "runtime/reflection/accessor_classes.h"

#include <fmt/core.h>

#include <vector>

#include "runtime/reflection/reflected.h"
#include "vm/classes/creation.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/classfile/class_writer.h"
#include "vm/heap/heap.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/known_methods.h"
#include "vm/library/reflection_names.h"
#include "vm/methods/method_body.h"
#include "vm/objects/boxes.h"

namespace breve::runtime {
namespace {

// The accessor is the boot loader's, so no name in it could find a class of the program. Its casts
// and its call are therefore resolved by hand, and no verifier could follow them.
bool canHaveOwnAccessor(const Method& method) {
  return method.holder->isInitialized() && method.argumentSlots <= kMostShortcutSlots &&
         !isSignaturePolymorphic(method.holder->name, method.name()) && !isVerified(Loader::boot());
}

Opcode opcodeFor(const Method& method) {
  if (method.flags.isStatic()) return Opcode::kInvokestatic;
  return method.holder->isInterface() ? Opcode::kInvokeinterface : Opcode::kInvokevirtual;
}

class AccessorWriter {
 public:
  AccessorWriter(Method& target, Array& parameterTypes)
      : target_(target), writer_(name_, library::directAccessor.name()) {
    if (!target.flags.isStatic()) {
      writer_.emit(Opcode::kAload1);
      convert(*target.holder);
    }
    for (int32_t i = 0; i < parameterTypes.length; ++i) {
      writer_.emit(Opcode::kAload2);
      writer_.pushInt(static_cast<int16_t>(i));
      writer_.emit(Opcode::kAaload);
      convert(classOfMirror(parameterTypes.at(i)));
    }
    callSite_ = siteCount_;
    writer_.invoke(opcodeFor(target), library::object.name(), {"target", target.descriptor()},
                   target.holder->isInterface());
    boxResult();
    writer_.returnValue(Kind::kReference);
    const KnownMethodRow& overridden = rowOf(KnownMethod::kReflectiveCall);
    writer_.addMethod(0, {overridden.name, overridden.descriptor}, target.argumentSlots + 2, 3);
  }

  // Its class is kept alive by the instance alone, unless the target's is never unloaded.
  Object* instantiate(Thread& thread) {
    Class& holder = *target_.holder;
    Class& type = defineClass(thread, Loader::boot(),
                              {.name = name_,
                               .bytes = writer_.finish(),
                               .source = holder.externalName(),
                               .hidden = true,
                               .strong = isPermanent(holder)});
    const Rooted mirror(thread, type.mirror);
    if (!isPermanent(holder)) keepWithClass(thread, type, Rooted(thread, holder.mirror));
    type.isReflectionAccessor = true;  // the conversions are private to their package
    initialize(thread, type);
    resolveCasts(type);
    bindCallSite(bodyOf(type.methods[0]).sites.get()[callSite_],
                 linkCall(thread, nullptr, holder, {target_.name(), target_.descriptor()},
                          opcodeFor(target_)));
    return newInstance(thread, type);
  }

 private:
  void convert(Class& type) {
    if (!type.isPrimitive()) {
      writer_.useClass(Opcode::kCheckcast, library::object.name());
      casts_.push_back(&type);
      return;
    }
    const std::string_view box = boxClassOf(type.basicType).name();
    writer_.emit(Opcode::kIconst0);  // only widening is allowed
    writer_.invoke(Opcode::kInvokestatic, library::kConversionsName,
                   {fmt::format("unbox{}", box.substr(box.rfind('/') + 1)),
                    "(Ljava/lang/Object;Z)" + type.descriptor()});
    ++siteCount_;
  }

  void boxResult() {
    if (target_.result == BasicType::kVoid) writer_.emit(Opcode::kAconstNull);
    if (target_.result == BasicType::kVoid || target_.result == BasicType::kReference) return;
    const std::string_view box = boxClassOf(target_.result).name();
    writer_.invoke(Opcode::kInvokestatic, box,
                   {"valueOf", fmt::format("({})L{};", descriptorLetter(target_.result), box)});
  }

  // Each cast has an entry of its own in the constant pool.
  void resolveCasts(Class& type) const {
    const MethodBody& body = bodyOf(type.methods[0]);
    auto next = casts_.begin();
    for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
      const Instruction instruction = body.instructionAt(bci);
      if (instruction.opcode() == Opcode::kCheckcast)
        type.resolved.get()[static_cast<uint16_t>(instruction.poolIndex())].release(*next++);
    }
  }

  Method& target_;
  const std::string name_ = fmt::format("{}$$Call", library::directAccessor.name());
  ClassWriter writer_;
  std::vector<Class*> casts_;
  size_t siteCount_ = 0;
  size_t callSite_ = 0;
};

}  // namespace

Object* newMethodAccessor(Thread& thread, Handle reflected, bool isCallerSensitive) {
  // Copies share the accessor of their root, which must not keep one of them alive.
  Rooted root(thread, library::reflectedMethod.root.get(reflected));
  if (!root) root.set(reflected.get());
  Method& method = methodOfReflected(root.get());
  initialize(thread, *method.holder);
  if (isCallerSensitive || !canHaveOwnAccessor(method))
    return library::newAccessorWithHandles.call<Object*>(thread, root, isCallerSensitive);
  const Rooted accessor(thread,
                        AccessorWriter(method, *parameterTypesOf(root.get())).instantiate(thread));
  library::directAccessorConstructor.call(thread, accessor, root, nullptr, false);
  return accessor.get();
}

}  // namespace breve::runtime
