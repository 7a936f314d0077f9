// The classes, members and places that agents name. An agent may keep an ID for longer than its
// class lives, so each is checked. The calling thread is running.
#pragma once

#include <jvmti.h>

#include <string>

#include "vm/execution/frames.h"
#include "vm/model/class.h"
#include "vm/model/handle.h"

namespace breve::runtime::jvmti {

// Thrown, as a C++ exception, to end a function with that error.
struct Failure {
  jvmtiError error;
};

inline void require(bool holds, jvmtiError error) {
  if (!holds) throw Failure{error};
}

Class& classOf(jclass reference);
Field& fieldOf(const Class& type, jfieldID id);

inline jfieldID idOf(Field& field) { return reinterpret_cast<jfieldID>(&field); }

// A jmethodID is a canonical Method, as in JNI, and stands for its newest code. With the lowest bit
// set it stands for just that Method, whose code is obsolete.
struct MethodId {
  static MethodId check(jmethodID id);

  Method& canonical;
  Method& code;
};

// Of a method that a frame or compiled code runs.
jmethodID idOfCode(const Method& method);
jmethodID idOfCanonical(const Method& method);

// -1 in a native method.
jlocation locationOf(const Method& method, uint32_t bci);

inline jvmtiFrameInfo infoOf(const Method& method, uint32_t bci) {
  return {idOfCode(method), locationOf(method, bci)};
}

inline jvmtiFrameInfo infoOf(const Frame& frame) { return infoOf(*frame.method, frame.bci); }

// "Ljava/lang/String;". A hidden class's has a dot before its number.
std::string signatureOf(const Class& type);

}  // namespace breve::runtime::jvmti
