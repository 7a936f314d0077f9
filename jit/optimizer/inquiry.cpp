#include "jit/optimizer/inquiry.h"

#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/execution/fixed_fields.h"
#include "vm/execution/overrides.h"
#include "vm/library/boxes.h"
#include "vm/library/core_names.h"
#include "vm/library/invoke_names.h"

namespace breve::jit {
namespace {

bool isLinked(const Class& type) {
  return type.state.load(std::memory_order_acquire) != ClassState::kLoaded;
}

Class& ownerOf(const Node& constant) {
  return constant.op == Op::kObject ? *constant.about<ObjectConstant>().owner
                                    : *Inquiry::mirroredBy(constant);
}

}  // namespace

Inquiry::Inquiry(Thread& thread, Graph& graph)
    : thread_(thread), graph_(graph), firstLocalReference_(thread.localReferences.size()) {}

Inquiry::~Inquiry() { thread_.localReferences.resize(firstLocalReference_); }

Handle Inquiry::hold(Object* object) {
  return Handle(&thread_.localReferences.emplace_back(object));
}

const Class& Inquiry::mention(const Class& type) {
  std::vector<const Class*>& classes = assumptions_.classes;
  if (!type.isPermanent() && std::ranges::find(classes, &type) == classes.end()) {
    classes.push_back(&type);
    hold(type.mirror);
  }
  return type;
}

Node* Inquiry::classConstant(const Class& type) {
  Node* node = graph_.constant(Kind::kInt, nearAddress(&mention(type)));
  node->subject = &type;
  return node;
}

Node* Inquiry::mirrorConstant(const Class& type) {
  Node* node = graph_.constant(Kind::kReference, nearAddress(mention(type).mirror));
  node->subject = &type;
  node->type = {type.mirror->type, true, true};
  return node;
}

Node* Inquiry::constantAt(const Reference* place, Class& owner) {
  return objectConstant(loadAt<Object*>(place, std::memory_order_acquire), owner, place, 0);
}

Node* Inquiry::objectConstant(Object* object, Class& owner, const Reference* place,
                              uint32_t stableDimensions) {
  if (object == nullptr) return graph_.constant(Kind::kReference, 0);
  if (object->type->shape == Shape::kMirror) return mirrorConstant(classOfMirror(object));
  for (Node* known : objects_) {
    if (objectOf(*known) == object) return known;
  }
  mention(owner);
  const auto* constant = graph_.make<ObjectConstant>(hold(object), &owner, place, stableDimensions);
  const Type type{&mention(*object->type), true, true};
  return objects_.emplace_back(graph_.newNode(
      {.op = Op::kObject, .kind = Kind::kReference, .subject = constant, .type = type}));
}

Object* Inquiry::objectOf(const Node& node) {
  if (node.op == Op::kObject) return node.about<ObjectConstant>().object.get();
  return node.isConstant() && node.kind == Kind::kReference ? reinterpret_cast<Object*>(node.value)
                                                            : nullptr;
}

Class* Inquiry::mirroredBy(const Node& node) {
  return node.isConstant() && objectOf(node) != nullptr ? &classOfMirror(objectOf(node)) : nullptr;
}

void Inquiry::anchor(const Node& constant) {
  auto& object = const_cast<ObjectConstant&>(constant.about<ObjectConstant>());
  if (object.place == nullptr) object.place = object.owner->keep(thread_, object.object);
}

Type Inquiry::typeOf(const Class& type) {
  const Class& element = type.element();
  if (element.isInterface()) return {};
  return {&mention(type), element.isPrimitive() || element.flags.isFinal()};
}

Type Inquiry::declaredType(std::string_view descriptor, const Class& user) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  if (element.size() == 1 && dimensions == 0) return {};
  const Class* type =
      &primitiveClass(element.size() == 1 ? basicTypeOf(element[0]) : BasicType::kVoid);
  if (element.size() > 1) {
    const std::string_view name = element.substr(1, element.size() - 2);
    type = (name.starts_with("java/lang/") ? Loader::boot() : *user.loader).findLoaded(name);
  }
  for (size_t i = 0; i < dimensions && type != nullptr; ++i) type = type->arrayClass.acquire();
  return type == nullptr ? Type{} : typeOf(*type);
}

bool Inquiry::isImmutable(const Field& field) { return isFixedInstanceField(field); }

Node* Inquiry::valueAt(const void* place, BasicType type, Class& owner, uint32_t stableDimensions) {
  const Slot value = loadValue(place, type, true);
  if (type == BasicType::kReference)
    return objectConstant(value.as<Object*>(), owner, nullptr, stableDimensions);
  return graph_.constant(kindOf(type), value.as<int64_t>());
}

Node* Inquiry::foldField(const Node& base, Object* object, const Field& field) {
  const bool isStatic = field.flags.isStatic();
  if (!isStatic && !object->type->isSubtypeOf(*field.holder)) return nullptr;  // in dead code
  const void* place = object->addressOf(field.offset);
  if (field.holder == library::callSite.ifLoaded() &&
      field.offset == library::callSiteTarget.offset()) {
    const bool isMutable = !library::constantCallSite.isInstance(object);
    Node* target =
        isMutable && !foldsCallSites ? nullptr : valueAt(place, field.type, ownerOf(base), 0);
    if (target == nullptr || target->isConstant()) return nullptr;
    if (isMutable)
      assumptions_.callSites.push_back({hold(object), target->about<ObjectConstant>().object});
    return target;
  }
  const bool isStable = field.hints.has(Hint::kStable);
  // A mirror's own final fields are the VM's.
  const bool isFixed = isStatic
                           ? isFixedStatic(field) && field.holder->isInitialized()
                           : isImmutable(field) || (base.isConstant() && field.flags.isFinal());
  if (!isFixed && !isStable) return nullptr;
  const auto dimensions =
      static_cast<uint32_t>(isStable ? field.descriptor().find_first_not_of('[') : 0);
  if (isStatic && isFixed && field.type == BasicType::kReference) {
    const auto* reference = static_cast<const Reference*>(place);
    return objectConstant(loadAt<Object*>(reference), *field.holder, reference, dimensions);
  }
  Node* value = valueAt(place, field.type, ownerOf(base), dimensions);
  return isFixed || !value->isConstant(0) ? value : nullptr;
}

Node* Inquiry::foldElement(const Node& load, Object* array) {
  const Node& base = *load.inputs[0];
  const uint32_t dimensions =
      base.op == Op::kObject ? base.about<ObjectConstant>().stableDimensions : 0;
  if (dimensions == 0 || load.index() != nullptr || !array->type->isArray()) return nullptr;
  const uint32_t shift = array->type->elementShift;
  const int64_t position = load.value - arrayBaseOffset(shift);
  const bool isInside = position >= 0 && position + (1 << sizeShift(load.memoryType)) <=
                                             int64_t{array->asArray()->length} << shift;
  if (!isInside ||
      (load.memoryType == BasicType::kReference) != (array->type->shape == Shape::kReferenceArray))
    return nullptr;
  Node* value =
      valueAt(array->addressOf(load.value), load.memoryType, ownerOf(base), dimensions - 1);
  return value->isConstant(0) ? nullptr : value;
}

Node* Inquiry::foldLoad(const Node& load) {
  const Node& base = *load.inputs[0];
  if (base.kind == Kind::kInt) {
    if (!base.isConstant() || base.subject == nullptr) return nullptr;
    const auto& type = base.about<Class>();
    if (load.value == offsetof(Class, mirror)) return mirrorConstant(type);
    return load.value == offsetof(Class, component) && type.isArray()
               ? classConstant(*type.component)
               : nullptr;
  }
  Object* object = objectOf(base);
  if (object == nullptr) return nullptr;
  switch (load.access()) {
    case Access::kField: return foldField(base, object, load.about<Field>());
    case Access::kElement: return foldElement(load, object);
    case Access::kImmutable:
      if (base.isConstant() && load.value == mirroredClassOffset)
        return classConstant(classOfMirror(object));
      return load.isArrayLength() && object->type->isArray()
                 ? graph_.constant(Kind::kInt, object->asArray()->length)
                 : nullptr;
    case Access::kRaw: return nullptr;
  }
}

Method* Inquiry::uniqueTarget(Type receiver, Method& resolved) {
  const Class* type = receiver.type;
  if (type == nullptr || !type->isSubtypeOf(*resolved.holder)) {
    if (resolved.holder->isInterface() || receiver.isExact) return nullptr;
    type = resolved.holder;
  }
  Method* target = isLinked(*type) ? selectMethod(*type, resolved) : nullptr;
  if (target == nullptr || target->kind > MethodKind::kNative) return nullptr;
  if (receiver.isExact || type->isArray()) return target;
  // Only the overriding of classes' methods is tracked.
  if (target->holder->isInterface() || isOverridden(*target)) return nullptr;
  if (!target->flags.isFinal()) assumptions_.leafMethods.push_back(target);
  return target;
}

}  // namespace breve::jit
