// What the tests' JVMTI agents share. An error that a test does not expect ends the process.
#pragma once

#include <jvmti.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <vector>

namespace breve::test {

inline JavaVM* vm = nullptr;
inline jvmtiEnv* jvmti = nullptr;

[[noreturn]] inline void fail(const char* what, int code, int line) {
  std::fprintf(stderr, "agent: %s %d in line %d\n", what, code, line);  // NOLINT(modernize-*)
  std::abort();
}

// False for one of the `tolerated` errors.
inline bool succeeds(jvmtiError error, std::initializer_list<jvmtiError> tolerated = {},
                     int line = __builtin_LINE()) {
  if (error != JVMTI_ERROR_NONE && std::ranges::count(tolerated, error) == 0)
    fail("JVMTI error", error, line);
  return error == JVMTI_ERROR_NONE;
}

inline void connect(JavaVM* given) {
  vm = given;
  if (const jint status = vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_11))
    fail("JNI error", status, __LINE__);
}

inline void enable(jvmtiEvent event) {
  succeeds(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr));
}

// These two free what JVMTI has allocated.
template <typename T>
std::vector<T> take(T* elements, jint count) {
  std::vector<T> copy(elements, elements + count);
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(elements));
  return copy;
}

inline std::string take(char* text) {
  std::string copy = text;
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

inline std::string signatureOf(jclass type) {
  char* signature = nullptr;
  succeeds(jvmti->GetClassSignature(type, &signature, nullptr));
  return take(signature);
}

inline std::string nameOf(jmethodID method) {
  char* name = nullptr;
  succeeds(jvmti->GetMethodName(method, &name, nullptr, nullptr));
  return take(name);
}

}  // namespace breve::test
