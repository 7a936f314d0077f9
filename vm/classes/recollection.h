// What earlier runs learned of classes with the same bytes. It spares work and changes no result.
#pragma once

#include "vm/base/digest.h"
#include "vm/classfile/class_file.h"

namespace breve {

class Hierarchy;
struct Class;

class Recollection {
 public:
  virtual ~Recollection() = default;

  // Has the effect of ClassFile::parse, with the checks of format. Not a safepoint.
  virtual const ClassFile& parse(Bytes bytes, Digest content, Arena& arena,
                                 const ParseOptions& options) = 0;

  // Has the effect of the verifier: it asks `hierarchy` the same questions, and throws the same
  // errors.
  virtual void verify(const Class& type, Hierarchy& hierarchy) = 0;
};

// Null without a cache. Set before the first class is loaded.
inline constinit Recollection* recollection = nullptr;

}  // namespace breve
