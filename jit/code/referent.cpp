#include "jit/code/referent.h"

#include "jit/code/routine_tracing.h"
#include "vm/classes/kept_objects.h"
#include "vm/model/object.h"

namespace breve::jit {
namespace {

using namespace referent;

int64_t addressIn(const void* pointer) { return reinterpret_cast<int64_t>(pointer); }

int64_t value(CardTable /*table*/) { return addressIn(cardTable); }
int64_t value(ClassAddress of) { return addressIn(of.type); }
int64_t value(MirrorAddress of) { return addressIn(of.type->mirror); }
int64_t value(InterfaceHash of) { return of.type->interfaceHash; }
int64_t value(MethodAddress of) { return addressIn(of.method); }
int64_t value(const ObjectPlace& of) { return addressIn(of.held.place); }
int64_t value(RoutineAddress of) { return addressIn(entryOf(*of.routine)); }

std::string name(CardTable /*table*/) { return "card table"; }
std::string name(ClassAddress of) { return "class " + of.type->externalName(); }
std::string name(MirrorAddress of) { return of.type->externalName() + ".class"; }
std::string name(InterfaceHash /*of*/) { return {}; }
std::string name(MethodAddress of) { return of.method->qualifiedName(); }
std::string name(const ObjectPlace& of) { return "a constant " + of.type->externalName(); }
std::string name(RoutineAddress of) { return std::string(of.routine->name()); }

}  // namespace

ObjectPlaces::~ObjectPlaces() {
  for (const Reference* place : places_) *const_cast<Reference*>(place) = Reference();
}

void ObjectPlaces::anchor(Thread& thread, HeldObject& held) {
  if (held.place == nullptr)
    held.place = places_.emplace_back(keepWithClass(thread, *held.owner, held.object));
}

int64_t valueOf(const Referent& referent) {
  return std::visit([](const auto& typed) { return value(typed); }, referent);
}

std::string nameOf(const Referent& referent) {
  return std::visit([](const auto& typed) { return name(typed); }, referent);
}

}  // namespace breve::jit
