// Verification of a class's methods (JVMS 4.10).
#pragma once

#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"

namespace breve {

// What the verifier must know of other classes, as the loader of the class under test sees them.
// An answer may load a class; if that fails, the C++ exception passes through the verifier.
class Hierarchy {
 public:
  virtual ~Hierarchy() = default;

  virtual bool isInterface(std::string_view className) = 0;
  // Compares classes and not names, since a superclass may come from another loader.
  virtual bool isSubclass(std::string_view className, std::string_view superclassName) = 0;
  // The nearest superclass comes first. The texts outlive the verification.
  virtual std::vector<std::string_view> superclassesOf(std::string_view className) = 0;
  // Whether the member that a reference to `className` finds is protected, and declared in another
  // run-time package than the class under test (JVMS 4.10.1.8).
  virtual bool isForeignProtected(std::string_view className, const NameAndType& member) = 0;
};

// Throws ClassFileError.
void verify(const ClassFile& file, Hierarchy& hierarchy);

}  // namespace breve
