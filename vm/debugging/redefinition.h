// Giving loaded classes new code (see Class::original and Method::counterpart).
//
// Nothing of an old version is changed, so its frames end in its code with no special case, and it
// is unloaded when the last of them has gone.
#pragma once

#include <span>
#include <string>

#include "vm/classfile/class_file.h"
#include "vm/model/class.h"

namespace breve {

struct NewVersion {
  Class* type;  // which the caller keeps loaded
  Bytes bytes;
  Bytes untransformed;     // see ClassHistory
  bool isTrusted = false;  // the JDK has made it for one of its own classes, so it is not verified
};

// Thrown, as a C++ exception, before any class has changed.
struct RefusedVersion {
  enum class Reason : uint8_t {
    kMalformed,
    kUnsupportedVersion,
    kOtherName,
    kUnverifiable,
    kOtherSupertypes,
    kOtherModifiers,
    kOtherFields,
    kOtherRelations,
    kAddsMethod,
    kRemovesMethod,
    kOtherMethodModifiers,
  };
  Reason reason;
};

enum class MethodChanges : uint8_t { kCodeOnly, kAny };

bool isModifiable(const Class& type);

// What a retransformation starts from. It lasts until the next safepoint.
Bytes untransformedBytes(const Class& type);

// All of the classes change at one instant, or none does. A method that is removed can no longer be
// found, but what has been linked to it goes on calling its last code.
void redefineClasses(Thread& thread, std::span<const NewVersion> versions, MethodChanges allowed);

}  // namespace breve
