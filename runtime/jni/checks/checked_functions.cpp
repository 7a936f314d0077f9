// A wrapper is derived from the type of the table's entry, which already says that an argument must
// be a class, a string or an int[]. So an entry below states only what its type does not:
//
//   wrap<&Table::Name>(table, "Name", role, before, after)
//
// `before` gets the Inspection and the arguments, and `after` the result ahead of those. Both may
// change what they get.
#include "runtime/jni/checks/checked_functions.h"

#include <cstring>

#include "runtime/jni/checks/inspection.h"
#include "runtime/jni/checks/lent_buffers.h"
#include "runtime/jni/checks/references.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

using Table = FunctionTable;
using Call = const Inspection&;
using enum Role;

struct Nothing {
  void operator()(const auto&... /*arguments*/) const {}
};

// `after` gets this from a function that returns nothing.
struct NoResult {};

template <auto kEntry, typename Before, typename After, typename Result, typename... Arguments>
struct Wrapper {
  static Result call(JNIEnv* native, Arguments... arguments) {
    {
      const Inspection inspection(native, name);
      inspection.checkMoment(role);
      (inspection.checkArgument(arguments), ...);
      Before()(inspection, arguments...);
    }
    if constexpr (std::is_void_v<Result>) {
      plain(native, arguments...);
      finish(native, NoResult(), arguments...);
    } else {
      return finish(native, plain(native, arguments...), arguments...);
    }
  }

  template <typename T>
  static T finish(JNIEnv* native, T result, Arguments... arguments) {
    constexpr bool kIsReference = std::is_convertible_v<T, jobject>;
    if constexpr (kIsReference || !std::is_same_v<After, Nothing>) {
      const Inspection inspection(native, name);
      if constexpr (kIsReference) inspection.noteResult(result);
      After()(inspection, result, arguments...);
    }
    return result;
  }

  static inline Result (*plain)(JNIEnv*, Arguments...) = nullptr;
  static inline const char* name = nullptr;
  static inline Role role = kOrdinary;
};

template <auto kEntry, typename Before = Nothing, typename After = Nothing>
void wrap(Table& table, const char* name, Role role = kOrdinary, Before /*before*/ = {},
          After /*after*/ = {}) {
  [&]<typename Result, typename... Arguments>(Result (*&entry)(JNIEnv*, Arguments...)) {
    using Checked = Wrapper<kEntry, Before, After, Result, Arguments...>;
    Checked::plain = std::exchange(entry, Checked::call);
    Checked::name = name;
    Checked::role = role;
  }(table.*kEntry);
}

#define BREVE_WRAP(Name, ...) wrap<&Table::Name>(table, #Name __VA_OPT__(, ) __VA_ARGS__)

// The form of a call that takes C's variable arguments goes on to the one that takes a va_list.
template <auto kWithList, typename Result, typename... Leading>
struct Variadic {
  static Result call(JNIEnv* native, Leading... leading, jmethodID method, ...) {
    struct Rest {
      ~Rest() { va_end(list); }
      va_list list;
    } rest;
    va_start(rest.list, method);
    return withList(native, leading..., method, rest.list);
  }

  static inline Result (*withList)(JNIEnv*, Leading..., jmethodID, va_list) = nullptr;
};

template <auto kVariadic, auto kWithList, auto kWithArray, typename... Leading>
void wrapCall(Table& table, const char* name, auto before, auto after) {
  wrap<kWithList>(table, name, kOrdinary, before, after);
  wrap<kWithArray>(table, name, kOrdinary, before, after);
  using Result = decltype((table.*kWithArray)(nullptr, Leading()..., nullptr, nullptr));
  Variadic<kWithList, Result, Leading...>::withList = table.*kWithList;
  table.*kVariadic = Variadic<kWithList, Result, Leading...>::call;
}

Scope scopeOf(jboolean isStatic) {
  return isStatic != JNI_FALSE ? Scope::kStatic : Scope::kInstance;
}

// A null receiver is no misuse: the call throws NullPointerException.
constexpr auto kVirtualCall = [](Call call, jobject receiver, jmethodID id, auto& arguments) {
  if (id == nullptr) call.fail("the method's ID is null");
  if (const Object* object = objectOf(receiver))
    call.checkArguments(call.methodOf(*object->type, id, Scope::kInstance), arguments);
};

constexpr auto kNonvirtualCall = [](Call call, jobject receiver, jclass type, jmethodID id,
                                    auto& arguments) {
  call.methodOf(call.classOf(type), id, Scope::kInstance);
  kVirtualCall(call, receiver, id, arguments);
};

constexpr auto kStaticCall = [](Call call, jclass type, jmethodID id, auto& arguments) {
  call.checkArguments(call.methodOf(call.classOf(type), id, Scope::kStatic), arguments);
};

constexpr auto kConstruction = [](Call call, jclass type, jmethodID id, auto& arguments) {
  const Method& method = call.methodOf(call.classOf(type), id, Scope::kInstance);
  if (!method.isConstructor()) call.fail(method.qualifiedName() + " is not a constructor");
  call.checkArguments(method, arguments);
};

constexpr auto kMayHaveThrown = [](Call call, auto&... /*rest*/) { call.expectExceptionCheck(); };

constexpr auto kMemberLookup = [](Call call, jclass /*type*/, const char* name,
                                  const char* descriptor) {
  call.checkName(name);
  call.checkName(descriptor);
};

constexpr auto kNeedsObject = [](Call call, jobject object) { call.objectOrFail(object); };

void addCallChecks(Table& table) {
#define BREVE_CALL(Name, before, after, ...) \
  wrapCall<&Table::Name, &Table::Name##V, &Table::Name##A, __VA_ARGS__>(table, #Name, before, after)
#define BREVE_CALLS(Type)                                                                     \
  BREVE_CALL(Call##Type##Method, kVirtualCall, kMayHaveThrown, jobject);                      \
  BREVE_CALL(CallNonvirtual##Type##Method, kNonvirtualCall, kMayHaveThrown, jobject, jclass); \
  BREVE_CALL(CallStatic##Type##Method, kStaticCall, kMayHaveThrown, jclass);
  BREVE_JNI_PRIMITIVES(BREVE_CALLS)
  BREVE_CALLS(Object)
  BREVE_CALLS(Void)
  BREVE_CALL(NewObject, kConstruction, Nothing(), jclass);
#undef BREVE_CALLS
#undef BREVE_CALL
  BREVE_WRAP(AllocObject);
  BREVE_WRAP(GetMethodID, kOrdinary,
             [](Call call, jclass type, const char* name, const char* descriptor) {
               kMemberLookup(call, type, name == nullptr ? "<init>" : name, descriptor);
             });
  BREVE_WRAP(GetStaticMethodID, kOrdinary, kMemberLookup);
  BREVE_WRAP(FromReflectedMethod, kOrdinary, kNeedsObject);
  BREVE_WRAP(ToReflectedMethod, kOrdinary,
             [](Call call, jclass type, jmethodID id, jboolean isStatic) {
               call.methodOf(call.classOf(type), id, scopeOf(isStatic));
             });
}

template <BasicType kType>
struct FieldAccess {
  void operator()(Call call, jobject holder, jfieldID id, auto... /*value*/) const {
    call.checkType(call.fieldOf(*call.objectOrFail(holder)->type, id, Scope::kInstance), kType);
  }
  void operator()(Call call, jclass holder, jfieldID id, auto... /*value*/) const {
    call.checkType(call.fieldOf(call.classOf(holder), id, Scope::kStatic), kType);
  }
};

void addFieldChecks(Table& table) {
#define BREVE_FIELDS_OF(Type, type)                                              \
  BREVE_WRAP(Get##Type##Field, kOrdinary, FieldAccess<BasicType::type>());       \
  BREVE_WRAP(Set##Type##Field, kOrdinary, FieldAccess<BasicType::type>());       \
  BREVE_WRAP(GetStatic##Type##Field, kOrdinary, FieldAccess<BasicType::type>()); \
  BREVE_WRAP(SetStatic##Type##Field, kOrdinary, FieldAccess<BasicType::type>());
#define BREVE_FIELDS(Type) BREVE_FIELDS_OF(Type, k##Type)
  BREVE_JNI_PRIMITIVES(BREVE_FIELDS)
  BREVE_FIELDS_OF(Object, kReference)
#undef BREVE_FIELDS
#undef BREVE_FIELDS_OF
  BREVE_WRAP(GetFieldID, kOrdinary, kMemberLookup);
  BREVE_WRAP(GetStaticFieldID, kOrdinary, kMemberLookup);
  BREVE_WRAP(FromReflectedField, kOrdinary, kNeedsObject);
  BREVE_WRAP(ToReflectedField, kOrdinary,
             [](Call call, jclass type, jfieldID id, jboolean isStatic) {
               call.fieldOf(call.classOf(type), id, scopeOf(isStatic));
             });
}

constexpr bool isCritical(Lender lender) {
  return lender == Lender::kCriticalElements || lender == Lender::kCriticalChars;
}

// A string's buffer ends in a NUL.
size_t sizeOfBuffer(Lender lender, Object* owner, const void* buffer) {
  if (lender == Lender::kUtf8) return std::strlen(static_cast<const char*>(buffer)) + 1;
  return owner->type->isArray()
             ? static_cast<size_t>(owner->asArray()->length) << owner->type->elementShift
             : (stringLength(owner) + size_t{1}) * sizeof(jchar);
}

template <Lender kLender>
struct Lend {
  template <typename T>
  void operator()(Call /*call*/, T*& buffer, jobject owner, jboolean* isCopy) const {
    if (buffer == nullptr) return;
    const size_t size = sizeOfBuffer(kLender, objectOf(owner), buffer);
    buffer = static_cast<T*>(lendCopy(kLender, owner, buffer, size));
    if (isCopy != nullptr) *isCopy = JNI_TRUE;
    if (isCritical(kLender)) ++criticalRegions;
  }
};

template <Lender kLender>
struct TakeBack {
  template <typename T>
  void operator()(Call call, jobject owner, T*& buffer, jint mode = JNI_ABORT) const {
    // Much code releases a string's characters whether or not it got them.
    if (std::is_const_v<T> && buffer == nullptr) return;
    buffer = static_cast<T*>(takeBackCopy(call, kLender, owner, buffer, mode));
    if (isCritical(kLender) && criticalRegions != 0) --criticalRegions;
  }
};

void addArrayChecks(Table& table) {
#define BREVE_ARRAY(Type)                                                                \
  BREVE_WRAP(New##Type##Array);                                                          \
  BREVE_WRAP(Get##Type##ArrayRegion);                                                    \
  BREVE_WRAP(Set##Type##ArrayRegion);                                                    \
  BREVE_WRAP(Get##Type##ArrayElements, kOrdinary, Nothing(), Lend<Lender::kElements>()); \
  BREVE_WRAP(Release##Type##ArrayElements, kCleansUp, TakeBack<Lender::kElements>());
  BREVE_JNI_PRIMITIVES(BREVE_ARRAY)
#undef BREVE_ARRAY
  BREVE_WRAP(GetArrayLength);
  BREVE_WRAP(NewObjectArray, kOrdinary,
             [](Call call, jsize /*length*/, jclass element, jobject initial) {
               const Class& type = call.classOf(element);
               if (type.isPrimitive()) call.fail("the class of the elements is primitive");
               if (objectOf(initial) != nullptr && !objectOf(initial)->type->isSubtypeOf(type))
                 call.fail("the initial element is not a " + type.externalName());
             });
  BREVE_WRAP(GetObjectArrayElement);
  BREVE_WRAP(SetObjectArrayElement);
  BREVE_WRAP(
      GetPrimitiveArrayCritical, kEntersCritical,
      [](Call call, jarray array, jboolean* /*isCopy*/) { call.checkPrimitiveArray(array); },
      Lend<Lender::kCriticalElements>());
  BREVE_WRAP(ReleasePrimitiveArrayCritical, kLeavesCritical, TakeBack<Lender::kCriticalElements>());
  BREVE_WRAP(NewDirectByteBuffer);
  BREVE_WRAP(GetDirectBufferAddress);
  BREVE_WRAP(GetDirectBufferCapacity);
}

void addStringChecks(Table& table) {
  BREVE_WRAP(NewString);
  BREVE_WRAP(NewStringUTF, kOrdinary, [](Call call, const char* text) { call.checkText(text); });
  BREVE_WRAP(GetStringLength);
  BREVE_WRAP(GetStringUTFLength);
  wrap<&Table::getStringUtfLengthAsLong>(table, "GetStringUTFLengthAsLong");
  BREVE_WRAP(GetStringRegion);
  BREVE_WRAP(GetStringUTFRegion);
  BREVE_WRAP(GetStringChars, kOrdinary, Nothing(), Lend<Lender::kChars>());
  BREVE_WRAP(ReleaseStringChars, kCleansUp, TakeBack<Lender::kChars>());
  BREVE_WRAP(GetStringUTFChars, kOrdinary, Nothing(), Lend<Lender::kUtf8>());
  BREVE_WRAP(ReleaseStringUTFChars, kCleansUp, TakeBack<Lender::kUtf8>());
  BREVE_WRAP(GetStringCritical, kEntersCritical, Nothing(), Lend<Lender::kCriticalChars>());
  BREVE_WRAP(ReleaseStringCritical, kLeavesCritical, TakeBack<Lender::kCriticalChars>());
}

template <jobjectRefType kKind>
struct Deletion {
  void operator()(Call call, jobject& reference) const {
    if (reference == nullptr) return;
    call.checkKind(reference, kKind);
    if (kKind == JNILocalRefType) {
      call.noteDeletedLocal();
    } else {
      reference = quarantine(reference);
    }
  }
};

void addObjectChecks(Table& table) {
  constexpr auto kEnsured = [](Call call, jint status, jint capacity) {
    if (status == JNI_OK) call.noteCapacity(capacity);
  };
  BREVE_WRAP(NewLocalRef);
  BREVE_WRAP(NewGlobalRef);
  BREVE_WRAP(NewWeakGlobalRef);
  BREVE_WRAP(DeleteLocalRef, kCleansUp, Deletion<JNILocalRefType>());
  BREVE_WRAP(DeleteGlobalRef, kCleansUp, Deletion<JNIGlobalRefType>());
  BREVE_WRAP(DeleteWeakGlobalRef, kCleansUp, Deletion<JNIWeakGlobalRefType>());
  BREVE_WRAP(EnsureLocalCapacity, kOrdinary, Nothing(), kEnsured);
  BREVE_WRAP(PushLocalFrame, kCleansUp, Nothing(), kEnsured);
  BREVE_WRAP(PopLocalFrame, kCleansUp);
  BREVE_WRAP(GetObjectRefType);
  BREVE_WRAP(IsSameObject, kCleansUp);
  BREVE_WRAP(GetObjectClass, kOrdinary, kNeedsObject);
  BREVE_WRAP(IsInstanceOf);
  BREVE_WRAP(MonitorEnter);
  BREVE_WRAP(MonitorExit, kCleansUp);
  wrap<&Table::isVirtualThread>(table, "IsVirtualThread");
  BREVE_WRAP(GetVersion);
  BREVE_WRAP(GetJavaVM);
}

void addClassChecks(Table& table) {
  constexpr auto kNamesClass = [](Call call, const char* name, auto... /*rest*/) {
    call.checkClassName(name);
  };
  BREVE_WRAP(FindClass, kOrdinary, kNamesClass);
  BREVE_WRAP(DefineClass, kOrdinary, kNamesClass);
  BREVE_WRAP(GetSuperclass);
  BREVE_WRAP(IsAssignableFrom);
  BREVE_WRAP(GetModule);
  BREVE_WRAP(RegisterNatives, kOrdinary,
             [](Call call, jclass type, const JNINativeMethod* natives, jint count) {
               for (jint i = 0; i < count; ++i)
                 kMemberLookup(call, type, natives[i].name, natives[i].signature);
             });
  BREVE_WRAP(UnregisterNatives);
}

void addExceptionChecks(Table& table) {
  BREVE_WRAP(Throw);
  BREVE_WRAP(ThrowNew, kOrdinary, [](Call call, jclass type, const char* /*message*/) {
    call.checkThrowable(call.classOf(type));
  });
  BREVE_WRAP(ExceptionCheck, kExaminesException);
  BREVE_WRAP(ExceptionOccurred, kExaminesException);
  BREVE_WRAP(ExceptionClear, kExaminesException);
  BREVE_WRAP(ExceptionDescribe, kExaminesException);
  BREVE_WRAP(FatalError, kExaminesException);
}

#undef BREVE_WRAP

}  // namespace

void addChecks(FunctionTable& table) {
  addArrayChecks(table);
  addCallChecks(table);
  addClassChecks(table);
  addExceptionChecks(table);
  addFieldChecks(table);
  addObjectChecks(table);
  addStringChecks(table);
}

}  // namespace breve::runtime
