// What two files of one class have in common. Constants are compared by what they say, as the pools
// may be in any order.
#pragma once

#include "vm/classfile/class_file.h"

namespace breve {

class FileComparison {
 public:
  FileComparison(const ClassFile& former, const ClassFile& later)
      : former_(former), later_(later) {}

  bool haveSameSupertypes() const;
  // Names, types and modifiers, in the same order.
  bool haveSameFields() const;
  // The nest, the record components and the permitted subclasses.
  bool haveSameRelations() const;
  // Whether a frame of the one method would do just what one of the other does, at the same
  // offsets.
  bool haveSameCode(const MemberInfo& former, const MemberInfo& later) const;

 private:
  bool isSame(PoolIndex former, PoolIndex later, int depth = 0) const;
  bool areSame(std::span<const PoolIndex> former, std::span<const PoolIndex> later,
               int depth = 0) const;
  bool areSame(std::span<const MemberInfo> former, std::span<const MemberInfo> later) const;
  bool listSameClasses(std::string_view attribute) const;

  const ClassFile& former_;
  const ClassFile& later_;
};

}  // namespace breve
