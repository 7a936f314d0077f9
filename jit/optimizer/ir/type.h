// What is known of a reference: a lattice whose classes form a tree with Object at its root.
#pragma once

#include <optional>
#include <vector>

#include "vm/model/class.h"

namespace breve::jit {

struct Type {
  // Null if nothing is known. Unless it is exact, it is no interface and no array of one: the
  // verifier does not check those, and they would give a class several chains of supertypes.
  const Class* type = nullptr;
  bool isExact = false;
  bool isNonNull = false;

  // Of a value that verification or a cast has shown to be null or an instance of `bound`.
  static Type within(const Class& bound);

  // What holds of a value that is of either type.
  Type merge(Type other) const;

  // For an object, not null, of this type. Nothing where that depends on the object.
  std::optional<bool> isInstanceOf(const Class& wanted) const;
  std::optional<bool> isExactly(const Class& wanted) const;
};

// Also the inherited ones.
std::vector<const Field*> instanceFieldsOf(const Class& type);

}  // namespace breve::jit
