// The checks that -Xcheck:jni makes of one call of a JNI function. What would corrupt the VM or
// read the wrong memory is fatal. What breaks only the specification's rules gets a warning.
#pragma once

#include <cstdarg>
#include <string_view>

#include "runtime/jni/environment.h"

namespace breve::runtime {

// What a JNI function has to do with exceptions and critical regions.
enum class Role : uint8_t {
  kOrdinary,
  kCleansUp,           // may be called while an exception is pending
  kExaminesException,  // that too, and counts as the check for one
  kEntersCritical,
  kLeavesCritical,
};

enum class Scope : uint8_t { kInstance, kStatic };

// The critical regions that the calling thread's newest native method is in.
inline constinit thread_local uint32_t criticalRegions = 0;

// While one exists, its thread is running.
class Inspection {
 public:
  // Fatal unless `native` is the calling thread's.
  Inspection(JNIEnv* native, const char* function);

  const char* function() const { return function_; }
  void warn(std::string_view problem) const;
  [[noreturn]] void fail(std::string_view problem) const;

  void checkMoment(Role role) const;
  void expectExceptionCheck() const;

  // What an argument's C++ type says of it. Only a plain jobject may be null.
  template <typename T>
  void checkArgument(T argument) const {
    if constexpr (std::is_same_v<T, jclass>) {
      classOf(argument);
    } else if constexpr (std::is_same_v<T, jstring>) {
      checkString(argument);
    } else if constexpr (std::is_same_v<T, jthrowable>) {
      checkThrowable(*objectOrFail(argument, "a Throwable")->type);
    } else if constexpr (std::is_convertible_v<T, jarray>) {
      checkArray(argument, elementOf(argument));
    } else if constexpr (std::is_same_v<T, jobject>) {
      objectOrNull(argument);
    }
  }

  Object* objectOrNull(jobject reference) const;
  Object* objectOrFail(jobject reference, std::string_view wanted = "an object") const;
  Class& classOf(jclass reference) const;
  void checkKind(jobject reference, jobjectRefType wanted) const;
  void checkThrowable(const Class& type) const;
  void checkPrimitiveArray(jarray array) const;

  void checkName(const char* text) const;
  void checkClassName(const char* name) const;
  void checkText(const char* text) const;

  // Each is a member of `type`, which may have inherited it.
  const Field& fieldOf(const Class& type, jfieldID id, Scope scope) const;
  const Method& methodOf(const Class& type, jmethodID id, Scope scope) const;
  void checkType(const Field& field, BasicType wanted) const;
  void checkArguments(const Method& method, const jvalue* values) const;
  void checkArguments(const Method& method, va_list list) const;

  // These count the local references of the newest frame against its capacity.
  void noteResult(jobject reference) const;
  void noteDeletedLocal() const;
  void noteCapacity(jint capacity) const;

 private:
#define BREVE_ELEMENT(NativeArray, type) \
  static constexpr BasicType elementOf(NativeArray /*array*/) { return BasicType::type; }
  // clang-format off
  BREVE_ELEMENT(jbooleanArray, kBoolean) BREVE_ELEMENT(jbyteArray, kByte)
  BREVE_ELEMENT(jcharArray, kChar)       BREVE_ELEMENT(jshortArray, kShort)
  BREVE_ELEMENT(jintArray, kInt)         BREVE_ELEMENT(jlongArray, kLong)
  BREVE_ELEMENT(jfloatArray, kFloat)     BREVE_ELEMENT(jdoubleArray, kDouble)
  BREVE_ELEMENT(jobjectArray, kReference) BREVE_ELEMENT(jarray, kVoid)
#undef BREVE_ELEMENT

  void checkString(jstring string) const;
  // clang-format on
  // With kVoid, any element will do.
  void checkArray(jarray array, BasicType element) const;
  [[noreturn]] void failOnType(const Class& given, std::string_view wanted) const;
  void checkScope(const Member& member, Scope scope) const;

  const char* function_;
  Environment& environment_;
  RunningRegion region_;
};

}  // namespace breve::runtime
