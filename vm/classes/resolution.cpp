#include "vm/classes/resolution.h"

#include <fmt/core.h>

#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/access.h"
#include "vm/classes/failure.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/loader.h"
#include "vm/classes/member_resolution.h"
#include "vm/classes/upcalls.h"
#include "vm/classfile/versions.h"
#include "vm/concurrency/stack_check.h"
#include "vm/library/core_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {

// A pool entry that failed for good, or that stands for a signature-polymorphic call.
struct Outcome {
  const Failure* failure = nullptr;
  CallTarget call;
};

namespace {

// Makes an entry succeed or fail, and never both.
constinit Mutex<LockRank::kResolution> verdictMutex;

template <typename T>
Near<T>* tableOf(Class& owner, Near<Near<T>>& table) {
  Near<T>* known = table.acquire();
  return known != nullptr
             ? known
             : table.publishOnce(owner.arena->makeArray<Near<T>>(owner.file->poolSize()).data());
}

Near<void>& entryOf(Class& owner, PoolIndex index) {
  return tableOf(owner, owner.resolved)[static_cast<uint16_t>(index)];
}

const Outcome* outcomeOf(const Class& owner, PoolIndex index) {
  const Near<Outcome>* table = owner.outcomes.acquire();
  return table == nullptr ? nullptr : table[static_cast<uint16_t>(index)].acquire();
}

const Outcome& publishOutcome(Class& owner, PoolIndex index, const Outcome& outcome) {
  return *tableOf(owner, owner.outcomes)[static_cast<uint16_t>(index)].publishOnce(
      owner.arena->make<Outcome>(outcome));
}

// Remembers the pending LinkageError and leaves it pending, unless another thread has succeeded.
bool rememberFailure(Thread& thread, Class& owner, PoolIndex index) {
  const Rooted thrown(thread, takeException(thread));
  const Failure& failure = recordFailure(thread, owner, thrown);
  const std::lock_guard lock(verdictMutex);
  if (entryOf(owner, index).acquire() != nullptr) return false;
  publishOutcome(owner, index, {.failure = &failure});
  thread.pendingException = thrown.get();
  return true;
}

// JVMS 5.4.3: the first attempt to end, whether in success or in a LinkageError, decides.
void* resolveOnce(Thread& thread, Class& owner, PoolIndex index, FunctionRef<void*()> attempt) {
  Near<void>& entry = entryOf(owner, index);
  if (entry.acquire() == nullptr && outcomeOf(owner, index) == nullptr) {
    try {
      void* result = attempt();
      const std::lock_guard lock(verdictMutex);
      if (outcomeOf(owner, index) == nullptr) entry.publishOnce(result);
    } catch (const PendingException&) {
      if (!library::linkageError.isInstance(thread.pendingException) ||
          rememberFailure(thread, owner, index))
        throw;
    }
  }
  if (void* result = entry.acquire()) return result;
  raise(thread, newThrowable(thread, *outcomeOf(owner, index)->failure));
}

Class& loadAccessible(Thread& thread, Class& owner, std::string_view name) {
  // A hidden class names itself by its file's name, under which no loader knows it.
  if (name == owner.file->name()) return owner.self();
  Class& type = loadClass(thread, *owner.loader, name);
  if (!owner.loader->isBoot()) {
    const Rooted domain(thread, library::mirrorProtectionDomain.get(owner.self().mirror.get()));
    checkPackageAccess(thread, *owner.loader, domain, type);
  }
  checkClassAccess(thread, owner.self(), type);
  return type;
}

Object* resolveObject(Thread& thread, Class& owner, PoolIndex index) {
  const void* place = resolveOnce(thread, owner, index, [&]() -> void* {
    const bool isString = owner.file->tag(index) == ConstantTag::kString;
    if (!isString) checkStack(thread);  // dynamic constants can depend on themselves
    const Rooted object(thread, isString ? internString(thread, owner.file->text(index))
                                         : buildInvokeConstant(thread, owner, index));
    return const_cast<Reference*>(keepWithClass(thread, owner, object));
  });
  return loadAt<Object*>(place);
}

bool isStaticAccess(Opcode opcode) {
  return opcode == Opcode::kGetstatic || opcode == Opcode::kPutstatic;
}

[[noreturn]] void throwUnsuitable(Thread& thread, const Field& field, const Method& user,
                                  Opcode opcode) {
  const std::string_view kind = isStaticAccess(opcode) ? "static" : "non-static";
  const std::string name = fmt::format("{}.{}", field.holder->externalName(), field.name());
  if (field.flags.isStatic() != isStaticAccess(opcode)) {
    raise(thread, library::incompatibleClassChangeError,
          fmt::format("Expected {} field {}", kind, name));
  }
  const std::string origin =
      field.holder.get() != user.holder.get()
          ? fmt::format("class ({}) than the field's declaring class", user.holder->externalName())
          : fmt::format("method ({}) than the initializer method {} ", user.name(),
                        field.flags.isStatic() ? "<clinit>" : "<init>");
  raise(
      thread, library::illegalAccessError,
      fmt::format("Update to {} final field {} attempted from a different {}", kind, name, origin));
}

// For invokevirtual and invokeinterface, the instruction itself says which is expected.
void checkReferenceTag(Thread& thread, const ClassFile& file, PoolIndex index, const Class& type,
                       Opcode opcode) {
  if (opcode == Opcode::kInvokevirtual || opcode == Opcode::kInvokeinterface) return;
  if (type.isInterface() == (file.tag(index) == ConstantTag::kInterfaceMethod)) return;
  const NameAndType method = file.nameAndType(index);
  raise(thread, library::incompatibleClassChangeError,
        fmt::format("Method '{}' must be {} constant",
                    sourceMethodName(type.name, method.name, method.descriptor),
                    type.isInterface() ? "InterfaceMethodref" : "Methodref"));
}

}  // namespace

void prepareConstantPool(Class& owner) { tableOf(owner, owner.resolved); }

Class& resolveClass(Thread& thread, Class& owner, PoolIndex index) {
  return *static_cast<Class*>(resolveOnce(thread, owner, index, [&]() -> void* {
    return &loadAccessible(thread, owner, owner.file->className(index));
  }));
}

bool suitsInstruction(const Field& field, const Method& user, Opcode opcode) {
  const NoSafepoint noSafepoint;
  if (field.flags.isStatic() != isStaticAccess(opcode)) return false;
  if (!field.flags.isFinal() || opcode == Opcode::kGetfield || opcode == Opcode::kGetstatic)
    return true;
  if (field.holder.get() != user.holder.get()) return false;
  return (field.flags.isStatic() ? user.isClassInitializer() : user.isConstructor()) ||
         user.source().file->majorVersion() < kJava9;
}

Field& resolveField(Thread& thread, const Method& user, PoolIndex index, Opcode opcode) {
  Class& owner = user.source();
  auto* field = resolvedEntry<Field>(owner, index);
  if (field == nullptr) {
    Class& type = resolveClass(thread, owner, owner.file->memberClass(index));
    field = &linkField(thread, user.holder, type, owner.file->nameAndType(index));
    entryOf(owner, index).release(field);
  }
  if (!suitsInstruction(*field, user, opcode)) throwUnsuitable(thread, *field, user, opcode);
  return *field;
}

CallTarget resolveCall(Thread& thread, Class& caller, PoolIndex index, Opcode opcode) {
  const ClassFile& file = *caller.file.get();
  Class& type = resolveClass(thread, caller, file.memberClass(index));
  checkReferenceTag(thread, file, index, type, opcode);
  if (auto* known = resolvedEntry<Method>(caller, index))
    return targetOfCall(thread, &caller.self(), type, *known, opcode);

  const NameAndType reference = file.nameAndType(index);
  const auto [method, isPolymorphic] =
      resolveMethod(thread, &caller.self(), type, reference, opcode);
  if (!isPolymorphic) {
    entryOf(caller, index).release(&method);
    return targetOfCall(thread, &caller.self(), type, method, opcode);
  }
  if (const Outcome* known = outcomeOf(caller, index)) return known->call;
  return publishOutcome(
             caller, index,
             {.call = linkPolymorphicCall(thread, caller, *method.holder.get(), reference)})
      .call;
}

Slot resolveConstant(Thread& thread, Class& owner, PoolIndex index) {
  const ClassFile& file = *owner.file.get();
  switch (file.tag(index)) {
    case ConstantTag::kInteger:
    case ConstantTag::kFloat: return {file.bits32(index)};
    case ConstantTag::kLong:
    case ConstantTag::kDouble: return {file.bits64(index)};
    case ConstantTag::kClass: return Slot::of(resolveClass(thread, owner, index).mirror.get());
    case ConstantTag::kDynamic:
      if (kindOf(file.nameAndType(index).descriptor) != Kind::kReference)
        return unbox(resolveObject(thread, owner, index));
      [[fallthrough]];
    default: return Slot::of(resolveObject(thread, owner, index));
  }
}

}  // namespace breve
