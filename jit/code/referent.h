// The things whose addresses or numbers machine code holds, and which differ from run to run. A
// listing names them, and saved code is linked to them anew.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "vm/model/class.h"

namespace breve::jit {

struct Routine;

// An object that may move, and which code therefore loads from a place that does not.
struct HeldObject {
  Handle object;
  Class* owner;                      // from whose constants or statics it was reached
  const Reference* place = nullptr;  // it gets one before code is emitted
  uint32_t stableDimensions = 0;     // of an array whose elements never change once they are set
};

// The places that were made for one piece of code. Their objects can die once it is gone.
class ObjectPlaces {
 public:
  ObjectPlaces() = default;
  ObjectPlaces(ObjectPlaces&&) = default;
  ~ObjectPlaces();

  // Makes sure that the object has a place. A safepoint.
  void anchor(Thread& thread, HeldObject& held);

 private:
  std::vector<const Reference*> places_;
};

namespace referent {

struct CardTable {};
struct ClassAddress {
  const Class* type;
};
struct MirrorAddress {
  const Class* type;
};
struct InterfaceHash {
  const Class* type;
};
struct MethodAddress {
  const Method* method;
};
struct ObjectPlace {
  HeldObject held;
  const Class* type;  // of the object
};
struct RoutineAddress {
  const Routine* routine;
};

}  // namespace referent

using Referent = std::variant<referent::CardTable, referent::ClassAddress, referent::MirrorAddress,
                              referent::InterfaceHash, referent::MethodAddress,
                              referent::ObjectPlace, referent::RoutineAddress>;

// In this run.
int64_t valueOf(const Referent& referent);
// Empty for what is no address.
std::string nameOf(const Referent& referent);

}  // namespace breve::jit
