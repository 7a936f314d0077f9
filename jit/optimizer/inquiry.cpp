#include "jit/optimizer/inquiry.h"

#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/execution/fixed_fields.h"
#include "vm/execution/instructions.h"
#include "vm/execution/overrides.h"
#include "vm/library/core_names.h"
#include "vm/library/invoke_names.h"

namespace breve::jit {
namespace {

// The cache holds none of a program's data, so code in which such a value is folded is not saved.
// That leaves references, flags, and the library's own settings and offsets.
bool mayHoldData(const Field& field, const Node& value) {
  if (field.type == BasicType::kReference) return false;
  const bool isFlag = sizeShift(field.type) == 0 && (value.bits() == 0 || value.bits() == 1);
  const bool isSetting = field.flags.isStatic() && field.holder->loader->isBoot();
  return !isFlag && !isSetting && !field.hints.has(Hint::kStructural);
}

Question aboutSite(Query query, const Method& caller, const CallSite& site) {
  return {.query = query,
          .type = &caller.source(),
          .first = static_cast<uint64_t>(&caller - caller.source().methods.data()),
          .second = site.bci};
}

HeldObject& heldBy(const Node& constant) { return *constant.as<op::ObjectConstant>().held; }

Class& ownerOf(const Node& constant) {
  return constant.is<op::ObjectConstant>() ? *heldBy(constant).owner
                                           : classOfMirror(Inquiry::objectOf(constant));
}

// The node among `known` that is this operation of this class, or null.
template <typename Op>
Node* findConstant(const std::vector<Node*>& known, const Class& type) {
  const auto found =
      std::ranges::find(known, &type, [](const Node* node) { return node->as<Op>().type; });
  return found == known.end() ? nullptr : *found;
}

}  // namespace

Inquiry::Inquiry(Thread& thread, Graph& graph)
    : thread_(thread), graph_(graph), firstLocalReference_(thread.localReferences.size()) {}

Inquiry::~Inquiry() { thread_.localReferences.resize(firstLocalReference_); }

Handle Inquiry::hold(Object* object) {
  thread_.assertRunning();
  return Handle(&thread_.localReferences.emplace_back(object));
}

std::optional<Answer> Inquiry::ask(const Question& question) {
  thread_.assertRunning();
  const std::optional<Answer> given = answer(question);
  if (given && transcript_) transcript_->note(question, *given);
  return given;
}

const Class* Inquiry::poolClass(const Class& holder, PoolIndex index) {
  return ask({.query = Query::kPoolEntry, .type = &holder, .first = static_cast<uint64_t>(index)})
      .value_or(Answer{})
      .type;
}

const Field* Inquiry::poolField(const Class& holder, PoolIndex index) {
  return ask({.query = Query::kPoolEntry, .type = &holder, .first = static_cast<uint64_t>(index)})
      .value_or(Answer{})
      .field;
}

Node* Inquiry::poolConstant(Class& holder, PoolIndex index) {
  const auto entry =
      ask({.query = Query::kPoolEntry, .type = &holder, .first = static_cast<uint64_t>(index)});
  if (!entry) return nullptr;
  return entry->type != nullptr ? mirrorConstant(*entry->type)
                                : objectConstant(entry->object, holder, entry->place, 0);
}

Method* Inquiry::targetOf(const Method& caller, const CallSite& site) {
  Method* target = ask(aboutSite(Query::kCallTarget, caller, site)).value_or(Answer{}).method;
  if (target != nullptr && site.requiredInterface != nullptr)
    ask(aboutSite(Query::kRequiredInterface, caller, site));
  return target;
}

Node* Inquiry::appendixOf(const Method& caller, const CallSite& site) {
  if (site.appendix == nullptr) return nullptr;
  return objectConstant(ask(aboutSite(Query::kAppendix, caller, site)).value_or(Answer{}).object,
                        caller.source(), site.appendix, 0);
}

void Inquiry::noteReceiver(const Method& caller, const CallSite& site, const Class& receiver) {
  Question question = aboutSite(Query::kReceiver, caller, site);
  question.third = receiver.identity.hash();
  if (transcript_) transcript_->note(question, {&receiver});
  mention(receiver);
}

Method& Inquiry::targetOfPrimitive(const Node& constant, bool isHandle) {
  return *ask({.query = isHandle ? Query::kHandleTarget : Query::kMemberTarget,
               .object = objectOf(constant)})
              .value_or(Answer{})
              .method;
}

bool Inquiry::isInitialized(const Class& type) {
  return ask({Query::kIsInitialized, &type}).has_value();
}

bool Inquiry::isReadyToInstantiate(const Class& type) {
  return breve::isReadyToInstantiate(type) && isInitialized(type);
}

Node* Inquiry::unboxed(const Node& box) {
  const Field& value = *std::ranges::find(objectOf(box)->type->fields, "value", &Field::name);
  if (transcript_) transcript_->spoil();  // see mayHoldData
  return valueAt(box, value.offset, value.type, false);
}

const Class& Inquiry::mention(const Class& type) {
  if (transcript_) transcript_->introduce(type);
  std::vector<const Class*>& classes = assumptions_.classes;
  if (!isPermanent(type) && std::ranges::find(classes, &type) == classes.end()) {
    classes.push_back(&type);
    hold(type.mirror);
  }
  return type;  // NOLINT(bugprone-return-const-ref-from-parameter): no Class is a temporary
}

Node* Inquiry::classConstant(const Class& type) {
  if (Node* known = findConstant<op::ClassConstant>(classes_, type)) return known;
  return classes_.emplace_back(graph_.newNode(op::ClassConstant{&mention(type)}));
}

Node* Inquiry::mirrorConstant(const Class& type) {
  if (Node* known = findConstant<op::MirrorConstant>(mirrors_, type)) return known;
  Node* node = mirrors_.emplace_back(graph_.newNode(op::MirrorConstant{&mention(type)}));
  node->type = {type.mirror->type, true, true};
  return node;
}

Node* Inquiry::objectConstant(Object* object, Class& owner, const Reference* place,
                              uint32_t stableDimensions) {
  if (object == nullptr) return graph_.constant(Kind::kReference, 0);
  if (object->type->shape == Shape::kMirror) return mirrorConstant(classOfMirror(object));
  for (Node* known : objects_) {
    if (objectOf(*known) == object) return known;
  }
  mention(owner);
  auto* held = graph_.make<HeldObject>(hold(object), &owner, place, stableDimensions);
  Node* node = objects_.emplace_back(graph_.newNode(op::ObjectConstant{held}));
  node->type = {&mention(*object->type), true, true};
  return node;
}

Object* Inquiry::objectOf(const Node& node) {
  if (node.is<op::ObjectConstant>()) return heldBy(node).object.get();
  const Class* mirrored = mirroredBy(node);
  return mirrored == nullptr ? nullptr : mirrored->mirror.get();
}

Object* Inquiry::presentValueOf(const Node& node) {
  constexpr size_t kLongestChain = 4;
  std::array<const Field*, kLongestChain> fields{};
  size_t count = 0;
  const Node* base = &node;
  for (; base->is<op::Load>() && base->place().field != nullptr && count < kLongestChain;
       base = base->inputs[0])
    fields[count++] = base->place().field;
  Object* object = objectOf(*base);
  while (count-- != 0 && object != nullptr) {
    const Field& field = *fields[count];
    if (!field.flags.isStatic() && !object->type->isSubtypeOf(*field.holder)) return nullptr;
    object = loadAt<Object*>(object->addressOf(field.offset), std::memory_order_acquire);
  }
  return object;
}

const Class* Inquiry::mirroredBy(const Node& node) {
  return node.is<op::MirrorConstant>() ? node.as<op::MirrorConstant>().type : nullptr;
}

Type Inquiry::typeOf(const Class& type) {
  const Type known = Type::within(type);
  if (known.type != nullptr) mention(type);
  return known;
}

Type Inquiry::declaredType(std::string_view descriptor, const Class& user) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  if (element.size() == 1 && dimensions == 0) return {};
  const Class* type =
      &primitiveClass(element.size() == 1 ? basicTypeOf(element[0]) : BasicType::kVoid);
  if (element.size() > 1) {
    const std::string_view name = element.substr(1, element.size() - 2);
    const bool isBoots = user.loader->isBoot() || name.starts_with("java/lang/");
    // One that is the boot loader's is introduced only if it is used.
    type = isBoots ? Loader::boot().findLoaded(name)
                   : ask({.query = Query::kNamedClass, .type = &user, .name = name})
                         .value_or(Answer{})
                         .type;
  }
  for (size_t i = 0; i < dimensions && type != nullptr; ++i) type = type->arrayClass.acquire();
  return type == nullptr ? Type{} : typeOf(*type);
}

bool Inquiry::isImmutable(const Field& field) { return isImmutableField(field); }

Node* Inquiry::valueAt(const Node& base, size_t offset, BasicType type, bool mustBeSet,
                       uint32_t stableDimensions) {
  thread_.assertRunning();
  // Code may load a constant from the final field of a mirror, which never moves.
  const bool isMirror = base.is<op::MirrorConstant>();
  const bool isPlaceFixed = isMirror && !mustBeSet;
  const Question question{Query::kValueAt,
                          mirroredBy(base),
                          isMirror ? nullptr : objectOf(base),
                          offset,
                          static_cast<uint64_t>(type),
                          isPlaceFixed ? 1U : 0U};
  const Answer value = answer(question).value_or(Answer{});
  if (mustBeSet && value.object == nullptr && value.bits == 0) return nullptr;
  if (transcript_) transcript_->note(question, value);
  if (type == BasicType::kReference)
    return objectConstant(value.object, ownerOf(base), value.place, stableDimensions);
  return graph_.constant(kindOf(type), static_cast<int64_t>(value.bits));
}

void Inquiry::relyOnFixed(const Field& field) {
  if (std::ranges::count(assumptions_.fixedFields, &field) == 0)
    assumptions_.fixedFields.push_back(const_cast<Field*>(&field));
}

Node* Inquiry::foldField(const Node& base, const Field& field) {
  Object* object = objectOf(base);
  const bool isStatic = field.flags.isStatic();
  if (!isStatic && !object->type->isSubtypeOf(*field.holder)) return nullptr;  // in dead code
  if (field.holder == library::callSite.ifLoaded() &&
      field.offset == library::callSiteTarget.offset()) {
    const bool isMutable = !library::constantCallSite.isInstance(object);
    Node* target =
        isMutable && !foldsCallSites ? nullptr : valueAt(base, field.offset, field.type, true);
    if (target != nullptr && isMutable) {
      assumptions_.callSites.push_back({heldBy(base).object, heldBy(*target).object});
    }
    return target;
  }
  const bool isStable = field.hints.has(Hint::kStable);
  const bool isAssumedFixed = isUsuallyFixed(field);
  if (isRewritten(field)) return nullptr;
  // A mirror's own final fields are the VM's.
  const bool isFixed = isStatic ? isFixedStatic(field) && isInitialized(*field.holder)
                                : isImmutable(field) || isAssumedFixed ||
                                      (base.is<op::MirrorConstant>() && field.flags.isFinal());
  if (!isFixed && !isStable) return nullptr;
  const auto dimensions =
      static_cast<uint32_t>(isStable ? field.descriptor().find_first_not_of('[') : 0);
  if (isAssumedFixed) relyOnFixed(field);
  Node* value = valueAt(base, field.offset, field.type, !isFixed, dimensions);
  if (value != nullptr && transcript_ && mayHoldData(field, *value)) transcript_->spoil();
  return value;
}

Node* Inquiry::foldElement(const Node& base, const Place& place) {
  Object* array = objectOf(base);
  const uint32_t dimensions = base.is<op::ObjectConstant>() ? heldBy(base).stableDimensions : 0;
  if (dimensions == 0 || !array->type->isArray()) return nullptr;
  const int64_t position = int64_t{place.offset} - kArrayBaseOffset;
  const int64_t size = int64_t{array->asArray()->length} << array->type->elementShift;
  const bool isInside = position >= 0 && position + (1 << sizeShift(place.type)) <= size;
  if (!isInside ||
      (place.type == BasicType::kReference) != (array->type->shape == Shape::kReferenceArray))
    return nullptr;
  Node* value = valueAt(base, place.offset, place.type, true, dimensions - 1);
  if (value != nullptr && transcript_ && value->kind != Kind::kReference)
    transcript_->spoil();  // see mayHoldData
  return value;
}

Node* Inquiry::foldLoad(const Node& load) {
  const Node& base = *load.inputs[0];
  if (objectOf(base) == nullptr || load.index() != nullptr) return nullptr;
  const Place& place = load.place();
  switch (place.aliasing) {
    case Aliasing::kField: return foldField(base, *place.field);
    case Aliasing::kElement: return foldElement(base, place);
    case Aliasing::kBytes:
    case Aliasing::kElements:
    case Aliasing::kRaw: return nullptr;
  }
}

Method* Inquiry::uniqueTarget(Type receiver, Method& resolved) {
  thread_.assertRunning();
  const Class* type = receiver.type;
  if (type == nullptr || !type->isSubtypeOf(*resolved.holder)) {
    if (resolved.holder->isInterface() || receiver.isExact) return nullptr;
    type = resolved.holder;
  }
  Method* target = type->isLinked() ? selectMethod(*type, resolved) : nullptr;
  if (target == nullptr || target->kind > MethodKind::kNative) return nullptr;
  if (receiver.isExact || type->isArray()) return target;
  // Only the overriding of classes' methods is tracked.
  if (target->holder->isInterface() || isOverridden(*target)) return nullptr;
  if (!target->flags.isFinal()) assumptions_.leafMethods.push_back(target);
  return target;
}

}  // namespace breve::jit
