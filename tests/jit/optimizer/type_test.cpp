// The optimizer's lattice of types must never contradict the subtype check that programs run.
#include "jit/optimizer/ir/type.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "vm/base/arena.h"
#include "vm/classes/array_classes.h"
#include "vm/classes/creation.h"

namespace breve::jit {
namespace {

// Random classes and interfaces, some deeper than a display, with arrays of them and of int.
class Hierarchy {
 public:
  explicit Hierarchy(uint32_t seed) : random_(seed) {
    object_ = &declare(nullptr, {}, 0);
    arrayPrototype_ = &declare(object_, {&declareInterface(), &declareInterface()}, 0);
    all.pop_back();
    for (int i = 0; i < 4; ++i) declareInterface();
    std::vector<Class*> extensible = {object_};
    for (int i = 0; i < 16; ++i) {
      const bool isFinal = random_() % 6 == 0;
      Class* parent = random_() % 4 == 0 ? pick(extensible) : extensible.back();
      Class& type = declare(parent, someInterfaces(), isFinal ? AccessFlags::kFinal : 0);
      if (!isFinal) extensible.push_back(&type);
    }
    Class& primitive = declare(nullptr, {}, AccessFlags::kFinal | AccessFlags::kAbstract);
    primitive.basicType = BasicType::kInt;
    const std::vector<Class*> elements = all;
    for (Class* element : elements) arrayOf(arrayOf(*element));
  }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  std::vector<Class*> all;

 private:
  Class& declare(Class* superclass, const std::vector<Class*>& interfaces, uint16_t flags) {
    Class& type = *all.emplace_back(arena_.make<Class>());
    type.arena = &arena_;
    type.flags = {flags};
    type.superclass = superclass;
    type.interfaces = arena_.makeArray<Near<Class>>(interfaces.size());
    std::ranges::copy(interfaces, type.interfaces.begin());
    indexSupertypes(type, takeInterfaceNumber());
    return type;
  }

  std::vector<Class*> someInterfaces() {
    return interfaces_.empty() || random_() % 2 == 0 ? std::vector<Class*>()
                                                     : std::vector{pick(interfaces_)};
  }

  Class& declareInterface() {
    return *interfaces_.emplace_back(&declare(object_, someInterfaces(), AccessFlags::kInterface));
  }

  Class& arrayOf(Class& component) {
    if (component.arrayClass != nullptr) return *component.arrayClass;
    for (Class* supertype : component.display) {
      if (supertype != nullptr && supertype != &component) arrayOf(*supertype);
    }
    Class& array = *all.emplace_back(arena_.make<Class>());
    array.component = &component;
    array.superclass = object_;
    array.interfaceTable = arrayPrototype_->interfaceTable;
    array.interfaceMask = arrayPrototype_->interfaceMask;
    fillArrayDisplay(array);
    component.arrayClass = &array;
    return array;
  }

  std::minstd_rand random_;
  Arena arena_;
  std::vector<Class*> interfaces_;
  Class* object_ = nullptr;
  Class* arrayPrototype_ = nullptr;
};

bool hasInstances(const Class& type) { return !type.isInterface() && !type.isPrimitive(); }

// What the optimizer may know of an instance of `actual`: its class, or any bound of it.
Type someTypeOf(const Class& actual, Hierarchy& hierarchy) {
  std::vector<Type> types = {{&actual, true}};
  for (const Class* bound : hierarchy.all) {
    if (!bound->isPrimitive() && actual.isSubtypeOf(*bound)) types.push_back(Type::within(*bound));
  }
  return hierarchy.pick(types);
}

void expectTrueOf(Type known, const Class& actual, const Hierarchy& hierarchy) {
  for (const Class* wanted : hierarchy.all) {
    const bool isInstance = actual.isSubtypeOf(*wanted);
    ASSERT_EQ(known.isInstanceOf(*wanted).value_or(isInstance), isInstance);
    ASSERT_EQ(known.isExactly(*wanted).value_or(&actual == wanted), &actual == wanted);
  }
}

TEST(TypeLattice, WhatAMergeDecidesIsTrueOfEachInput) {
  for (uint32_t seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE(seed);
    Hierarchy hierarchy(seed);
    std::vector<const Class*> concrete;
    std::ranges::copy_if(hierarchy.all, std::back_inserter(concrete),
                         [](const Class* type) { return hasInstances(*type); });
    for (int round = 0; round < 300; ++round) {
      const std::array inputs = {hierarchy.pick(concrete), hierarchy.pick(concrete),
                                 hierarchy.pick(concrete)};
      const Type two = someTypeOf(*inputs[0], hierarchy).merge(someTypeOf(*inputs[1], hierarchy));
      const Type three = someTypeOf(*inputs[2], hierarchy).merge(two);
      for (const Class* actual : std::span(inputs).first(2)) expectTrueOf(two, *actual, hierarchy);
      for (const Class* actual : inputs) expectTrueOf(three, *actual, hierarchy);
      if (HasFatalFailure()) return;
    }
  }
}

TEST(TypeLattice, AMergeWithASubtypeKeepsTheBound) {
  Hierarchy hierarchy(1);
  for (const Class* bound : hierarchy.all) {
    if (bound->isPrimitive() || bound->element().isInterface()) continue;
    for (const Class* actual : hierarchy.all) {
      if (!hasInstances(*actual) || !actual->isSubtypeOf(*bound)) continue;
      EXPECT_EQ(Type::within(*bound).merge({actual, true}).type, bound);
    }
  }
}

}  // namespace
}  // namespace breve::jit
