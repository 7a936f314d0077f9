// What earlier runs learned of classes with the same bytes. It spares work and changes no result.
#pragma once

#include "vm/base/digest.h"

namespace breve {

class Hierarchy;
struct Class;

class Recollection {
 public:
  virtual ~Recollection() = default;

  // Whether such a class file has passed the checks of its format. Not a safepoint.
  virtual bool isWellFormed(Digest content) = 0;
  virtual void noteWellFormed(Digest content) = 0;

  // Has the effect of the verifier: it asks `hierarchy` the same, and throws the same.
  virtual void verify(const Class& type, Hierarchy& hierarchy) = 0;
};

// Null without a cache. Set before the first class is loaded.
inline constinit Recollection* recollection = nullptr;

}  // namespace breve
