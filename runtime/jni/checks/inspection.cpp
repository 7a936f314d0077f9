#include "runtime/jni/checks/inspection.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/jni/checks/misuse.h"
#include "runtime/jni/checks/references.h"
#include "vm/classfile/spelling.h"
#include "vm/library/core_names.h"

namespace breve::runtime {
namespace {

constexpr uint16_t kClassFileVersion = 61;  // whose rules for names and text apply

Environment& environmentOfCaller(JNIEnv* native, const char* function) {
  Thread* thread = Thread::current();
  if (thread == nullptr) abortForMisuse(function, "the calling thread is not attached to the VM");
  if (thread->nativeEnvironment == &Environment::of(native)) return Environment::of(native);
  const RunningRegion region(*thread);
  abortForMisuse(function, "the JNIEnv belongs to another thread");
}

std::string_view nameOf(jobjectRefType kind) {
  return kind == JNILocalRefType ? "local" : kind == JNIGlobalRefType ? "global" : "weak";
}

std::string nameOf(BasicType type) {
  return type == BasicType::kReference ? "reference" : std::string(primitiveClass(type).name);
}

std::string nameOf(const Member& member) {
  return fmt::format("{}.{}", member.holder->externalName(), member.name());
}

// An ID is compared with the members' addresses before anything is read through it.
template <typename T>
bool isAmong(std::span<T> members, const T* member) {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(member) - reinterpret_cast<uintptr_t>(members.data());
  return offset < members.size_bytes() && offset % sizeof(T) == 0;
}

bool declares(const Class& type, const Field* field) { return isAmong(type.fields, field); }

bool declares(const Class& type, const Method* method) {
  if (type.history == nullptr) return isAmong(type.methods, method);
  bool isFound = false;
  type.forEachMethod([&](const Method& own) { isFound |= &own == method; });
  return isFound;
}

template <typename T>
bool hasMember(const Class& type, const T* member) {
  if (type.isPrimitive()) return false;
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    if (declares(*holder, member)) return true;
  }
  bool isFound = false;
  type.forEachInterface([&](const Class& interface) { isFound |= declares(interface, member); });
  return isFound;
}

}  // namespace

Inspection::Inspection(JNIEnv* native, const char* function)
    : function_(function),
      environment_(environmentOfCaller(native, function)),
      region_(environment_.thread()) {}

void Inspection::warn(std::string_view problem) const { warnOfMisuse(function_, problem); }

void Inspection::fail(std::string_view problem) const { abortForMisuse(function_, problem); }

void Inspection::failOnType(const Class& given, std::string_view wanted) const {
  fail(fmt::format("expected {}, but got {}", wanted, sourceTypeName(given.descriptor())));
}

void Inspection::checkMoment(Role role) const {
  if (criticalRegions != 0 && role != Role::kEntersCritical && role != Role::kLeavesCritical)
    warn("called inside a critical region");
  if (role == Role::kCleansUp || role == Role::kLeavesCritical) return;
  const char* unchecked = std::exchange(environment_.notesOfCall().uncheckedCall, nullptr);
  if (role == Role::kExaminesException) return;
  if (const Object* pending = environment_.thread().pendingException) {
    warn(fmt::format("called with an exception pending: {}", pending->type->externalName()));
  } else if (unchecked != nullptr) {
    warn(fmt::format("called without checking for an exception after {}", unchecked));
  }
}

void Inspection::expectExceptionCheck() const {
  environment_.notesOfCall().uncheckedCall = function_;
}

Object* Inspection::objectOrNull(jobject reference) const {
  if (reference != nullptr &&
      kindOfReference(environment_.thread(), reference) == JNIInvalidRefType)
    fail("a reference is invalid: deleted, out of its frame, or local to another thread");
  return objectOf(reference);
}

Object* Inspection::objectOrFail(jobject reference, std::string_view wanted) const {
  Object* object = objectOrNull(reference);
  if (object == nullptr) fail(fmt::format("expected {}, but got null", wanted));
  return object;
}

Class& Inspection::classOf(jclass reference) const {
  Object* mirror = objectOrFail(reference, "a class");
  if (!library::mirror.isInstance(mirror)) failOnType(*mirror->type, "a class");
  return classOfMirror(mirror);
}

void Inspection::checkKind(jobject reference, jobjectRefType wanted) const {
  const jobjectRefType kind = kindOfReference(environment_.thread(), reference);
  if (kind != wanted)
    fail(fmt::format("expected a {} reference, but got a {} one", nameOf(wanted), nameOf(kind)));
}

void Inspection::checkString(jstring string) const {
  Object* object = objectOrFail(string, "a string");
  if (!library::string.isInstance(object)) failOnType(*object->type, "a string");
}

void Inspection::checkThrowable(const Class& type) const {
  if (!type.isSubtypeOf(*library::throwable.ifLoaded())) failOnType(type, "a Throwable");
}

void Inspection::checkArray(jarray array, BasicType element) const {
  const Class& type = *objectOrFail(array, "an array")->type;
  if (!type.isArray()) failOnType(type, "an array");
  if (element != BasicType::kVoid && type.component->basicType != element)
    failOnType(type, fmt::format("an array of {}s", nameOf(element)));
}

void Inspection::checkPrimitiveArray(jarray array) const {
  const Class& type = *objectOf(array)->type;
  if (!type.component->isPrimitive()) failOnType(type, "an array of primitives");
}

void Inspection::checkName(const char* text) const {
  if (text == nullptr) fail("a name or descriptor is null");
  if (!isModifiedUtf8(text, kClassFileVersion)) fail("a name or descriptor is not modified UTF-8");
}

void Inspection::checkClassName(const char* name) const {
  if (name == nullptr) return;  // FindClass throws, and DefineClass takes the file's
  checkName(name);
  if (!isClassName(name, kClassFileVersion))
    warn(fmt::format("\"{}\" is not a class name of the form java/lang/String", name));
}

void Inspection::checkText(const char* text) const {
  if (text != nullptr && !isModifiedUtf8(text, kClassFileVersion))
    warn("the text is not modified UTF-8");
}

void Inspection::checkScope(const Member& member, Scope scope) const {
  if (member.flags.isStatic() != (scope == Scope::kStatic))
    fail(fmt::format("{} is {}static", nameOf(member), member.flags.isStatic() ? "" : "not "));
}

const Field& Inspection::fieldOf(const Class& type, jfieldID id, Scope scope) const {
  const auto* field = reinterpret_cast<const Field*>(id);
  if (!hasMember(type, field))
    fail(fmt::format("the ID is not that of a field of {}", type.externalName()));
  checkScope(*field, scope);
  return *field;
}

const Method& Inspection::methodOf(const Class& type, jmethodID id, Scope scope) const {
  const auto* method = reinterpret_cast<const Method*>(id);
  if (!hasMember(type, method))
    fail(fmt::format("the ID is not that of a method of {}", type.externalName()));
  checkScope(*method, scope);
  return *method;
}

void Inspection::checkType(const Field& field, BasicType wanted) const {
  if (field.type != wanted) {
    fail(fmt::format("expected a field of type {}, but {} is of type {}", nameOf(wanted),
                     nameOf(field), sourceTypeName(field.descriptor())));
  }
}

void Inspection::checkArguments(const Method& method, const jvalue* values) const {
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    if (values == nullptr) fail("the array of arguments is null");
    if (kindOf(type) == Kind::kReference) objectOrNull(values->l);
    ++values;
  });
}

void Inspection::checkArguments(const Method& method, va_list list) const {
  va_list rest;
  va_copy(rest, list);
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    // NOLINTBEGIN(bugprone-branch-clone): each takes another type
    switch (kindOf(type)) {
      case Kind::kReference: objectOrNull(va_arg(rest, jobject)); break;
      case Kind::kInt: va_arg(rest, jint); break;
      case Kind::kLong: va_arg(rest, jlong); break;
      default: va_arg(rest, jdouble);
    }
    // NOLINTEND(bugprone-branch-clone)
  });
  va_end(rest);
}

// Frames grow as needed, so this is only a sign of a leak. HotSpot no longer warns of it after JDK
// 17, and the class library no longer takes care.
void Inspection::noteResult(jobject reference) const {
  constexpr uint32_t kTolerated = 32;
  if (reference == nullptr || library::since(21) ||
      kindOfReference(environment_.thread(), reference) != JNILocalRefType)
    return;
  Environment::FrameNotes& notes = environment_.notesOfNewestFrame();
  if (++notes.references <= notes.ensured + kTolerated) return;
  warn(fmt::format("{} local references exceed the frame's capacity", notes.references));
  notes.ensured = INT32_MAX;  // once is enough
}

void Inspection::noteDeletedLocal() const {
  uint32_t& references = environment_.notesOfNewestFrame().references;
  if (references != 0) --references;
}

void Inspection::noteCapacity(jint capacity) const {
  Environment::FrameNotes& notes = environment_.notesOfNewestFrame();
  const int64_t wanted = std::min<int64_t>(int64_t{notes.references} + capacity, INT32_MAX);
  notes.ensured = static_cast<uint32_t>(std::max<int64_t>(notes.ensured, wanted));
}

}  // namespace breve::runtime
