#include "runtime/jvmti/heap_walk.h"

#include <ranges>

#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/heap/collector.h"
#include "vm/heap/scanning.h"
#include "vm/library/core_names.h"

namespace breve::runtime::jvmti {
namespace {

jint declaredCount(const Class& type) {
  return type.file == nullptr ? 0 : static_cast<jint>(type.file->fields().size());
}

std::vector<NumberedField> numberFields(const Class& type, bool areStatic) {
  jint next = 0;
  if (!type.isPrimitive()) {
    type.forEachInterface([&](const Class& interface) {
      next += &interface == &type ? 0 : declaredCount(interface);
    });
  }
  std::vector<const Class*> chain;
  for (const Class* each = &type; each != nullptr;
       each = type.isInterface() ? nullptr : each->superclass.get())
    chain.push_back(each);
  std::vector<NumberedField> fields;
  for (const Class* each : std::views::reverse(chain)) {
    for (const Field& field : each->fields.first(declaredCount(*each))) {
      if (field.flags.isStatic() == areStatic && (!areStatic || each == &type))
        fields.emplace_back(&field, next);
      ++next;
    }
  }
  return fields;
}

jvmtiHeapReferenceKind kindOf(const HeapRoot& root) {
  switch (root.kind) {
    case HeapRoot::Kind::kPermanentClass: return JVMTI_HEAP_REFERENCE_SYSTEM_CLASS;
    case HeapRoot::Kind::kGlobal: return JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    case HeapRoot::Kind::kThread: return JVMTI_HEAP_REFERENCE_THREAD;
    case HeapRoot::Kind::kLocal: return JVMTI_HEAP_REFERENCE_STACK_LOCAL;
    case HeapRoot::Kind::kNativeLocal: return JVMTI_HEAP_REFERENCE_JNI_LOCAL;
    case HeapRoot::Kind::kMonitor: return JVMTI_HEAP_REFERENCE_MONITOR;
    case HeapRoot::Kind::kOfThread: return JVMTI_HEAP_REFERENCE_OTHER;
  }
}

}  // namespace

HeapWalk::HeapWalk(const StoppedWorld& world) : world_(world), seen_(collector().heapEnd()) {}

const std::vector<NumberedField>& HeapWalk::fieldsOf(Object* object) {
  const bool isMirror = object->type->shape == Shape::kMirror;
  const Class& type = isMirror ? classOfMirror(object) : *object->type;
  const auto [place, isNew] = (isMirror ? staticFields_ : instanceFields_).try_emplace(&type);
  if (isNew && !type.isLaterVersion()) place->second = numberFields(type, isMirror);
  return place->second;
}

void HeapWalk::reach(Object* object) {
  if (object != nullptr && seen_.set(wordOf(object))) work_.push_back(compress(object));
}

void HeapWalk::offer(const Edge& edge) {
  if (edge.to == nullptr || isStopped_) return;
  const Then then = isPrivateToVm(edge.to) ? Then::kFollow : (*visit_)(edge);
  if (then == Then::kFollow) reach(edge.to);
  isStopped_ = then == Then::kStop;
}

void HeapWalk::offerClassEdges(Object* mirror) {
  const Class& type = classOfMirror(mirror);
  if (type.file == nullptr || type.isLaterVersion()) return;
  if (!type.isInterface() && type.superclass != nullptr && type.superclass->superclass != nullptr)
    offer({JVMTI_HEAP_REFERENCE_SUPERCLASS, mirror, type.superclass->mirror});
  offer({JVMTI_HEAP_REFERENCE_CLASS_LOADER, mirror, type.loader->javaLoader()});
  offer({JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, mirror,
         library::mirrorProtectionDomain.get(mirror)});
  offer({JVMTI_HEAP_REFERENCE_SIGNERS, mirror, library::mirrorSigners.get(mirror)});
  const Class& version = type.newestVersion();
  for (uint32_t i = 1; version.resolved != nullptr && i < version.file->poolSize(); ++i) {
    const ConstantTag tag = version.file->tag(static_cast<PoolIndex>(i));
    void* entry = resolvedEntry<void>(version, static_cast<PoolIndex>(i));
    if (entry == nullptr || (tag != ConstantTag::kClass && tag != ConstantTag::kString)) continue;
    offer({JVMTI_HEAP_REFERENCE_CONSTANT_POOL, mirror,
           tag == ConstantTag::kClass ? static_cast<Class*>(entry)->mirror.get()
                                      : loadAt<Object*>(entry),
           static_cast<jint>(i)});
  }
  for (const Class* interface : type.interfaces)
    offer({JVMTI_HEAP_REFERENCE_INTERFACE, mirror, interface->mirror});
}

void HeapWalk::offerEdges(Object* object) {
  const Class& type = *object->type;
  const bool isMirror = type.shape == Shape::kMirror;
  isMirror ? offerClassEdges(object) : offer({JVMTI_HEAP_REFERENCE_CLASS, object, type.mirror});
  if (type.isArray()) {
    for (jint i = 0; type.shape == Shape::kReferenceArray && i < object->asArray()->length; ++i)
      offer({JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, object, object->asArray()->at(i), i});
    return;
  }
  for (const auto& [field, number] : fieldsOf(object)) {
    if (field->type == BasicType::kReference)
      offer({isMirror ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD, object,
             object->get<Object*>(field->offset), number});
  }
  // JVMTI has no name for the VM's fields, or for those of a Class, but what they reach is alive.
  for (const Class* each = &type; each != nullptr; each = each->superclass) {
    for (const Field& field :
         isMirror ? each->fields : each->fields.subspan(declaredCount(*each))) {
      if (field.type == BasicType::kReference && !field.flags.isStatic())
        reach(object->get<Object*>(field.offset));
    }
  }
}

void HeapWalk::follow(Object* start, FunctionRef<Then(const Edge&)> visit,
                      FunctionRef<bool(Object*)> leave) {
  visit_ = &visit;
  reach(start);
  if (start == nullptr)
    forEachHeapRoot(world_, [&](const HeapRoot& root) {
      offer({kindOf(root), nullptr, root.object, -1, &root});
    });
  while (!work_.empty() && !isStopped_) {
    Object* object = expand(work_.back());
    work_.pop_back();
    offerEdges(object);
    if (!isStopped_ && !isPrivateToVm(object)) isStopped_ = !leave(object);
  }
  visit_ = nullptr;
}

}  // namespace breve::runtime::jvmti
