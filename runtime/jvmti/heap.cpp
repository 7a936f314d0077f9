// Tags, and iteration over the heap. An iteration shows only the objects that something still
// refers to.

#include "vm/heap/heap.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/jvmti/function_table.h"
#include "runtime/jvmti/heap_walk.h"
#include "vm/heap/allocation_samples.h"
#include "vm/heap/reachable.h"
#include "vm/library/core_names.h"
#include "vm/library/thread_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

using Then = HeapWalk::Then;

Object* nonNull(Handle object) {
  require(object.get() != nullptr, JVMTI_ERROR_INVALID_OBJECT);
  return object.get();
}

void getTag(Call& call, Handle object, jlong& result) {
  result = call.env.tags.get(nonNull(object));
}
void setTag(Call& call, Handle object, jlong tag) { call.env.tags.set(nonNull(object), tag); }
void getSize(Call& /*call*/, Handle object, jlong& result) {
  result = static_cast<jlong>(sizeOf(nonNull(object)));
}

void getHash(Call& call, Handle object, jint& result) {
  nonNull(object);
  result = identityHash(call.thread, object);
}

void getTagged(Call& call, jint count, const jlong& first, jint& found, jobject** objectsResult,
               jlong** tagsResult) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::unordered_set<jlong> wanted(&first, &first + count);
  require(!wanted.contains(0), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<jobject> objects;
  std::vector<jlong> tags;
  call.env.tags.forEach([&](Object* object, jlong tag) {
    if (!wanted.contains(tag)) return;
    if (objectsResult != nullptr) objects.push_back(call.local(object));
    tags.push_back(tag);
  });
  found = static_cast<jint>(tags.size());
  if (objectsResult != nullptr) giveAll(objects, found, *objectsResult);
  if (tagsResult != nullptr) giveAll(tags, found, *tagsResult);
}

void collect(Call& call) { collectGarbage(call.thread, "JvmtiEnv ForceGarbageCollection"); }

void setSamplingInterval(Env& /*env*/, jint bytes) {
  require(bytes >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  setAllocationSampleInterval(bytes);
}

// What callbacks are told of an object. They may change its tag, which is stored when this is gone.
class Shown {
 public:
  Shown(Tags& tags, Object* object)
      : tag(tags.get(object)),
        classTag(tags.get(object->type->mirror)),
        size(static_cast<jlong>(sizeOf(object))),
        length(object->type->isArray() ? object->asArray()->length : -1),
        tags_(tags),
        object_(object),
        formerTag_(tag) {}
  Shown(const Shown&) = delete;
  Shown& operator=(const Shown&) = delete;

  ~Shown() {
    if (tag != formerTag_) tags_.set(object_, tag);
  }

  jlong tag;
  const jlong classTag;
  const jlong size;
  const jint length;

 private:
  Tags& tags_;
  Object* object_;
  jlong formerTag_;
};

// One call of FollowReferences or IterateThroughHeap.
class Iteration {
 public:
  Iteration(Call& call, const StoppedWorld& world, jint filter, jclass only,
            const jvmtiHeapCallbacks& callbacks, const void* data)
      : tags_(call.env.tags),
        walk_(world),
        filter_(filter),
        only_(only == nullptr ? nullptr : &classOf(only)),
        callbacks_(callbacks),
        data_(const_cast<void*>(data)) {}

  void follow(Object* start) {
    walk_.follow(
        start, [&](const Edge& edge) { return show(edge); },
        [&](Object* object) { return showValues(object); });
  }

  // Returns whether to go on.
  bool show(Object* object) {
    if (callbacks_.heap_iteration_callback != nullptr) {
      Shown shown(tags_, object);
      if (passes(object, shown) &&
          stops(callbacks_.heap_iteration_callback(shown.classTag, shown.size, &shown.tag,
                                                   shown.length, data_)))
        return false;
    }
    return showValues(object);
  }

 private:
  static bool stops(jint answer) { return (answer & JVMTI_VISIT_ABORT) != 0; }

  bool passes(const Object* object, const Shown& shown) const {
    const jint traits =
        (shown.tag != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
        (shown.classTag != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return (filter_ & traits) == 0 && (only_ == nullptr || object->type == only_);
  }

  std::optional<jvmtiHeapReferenceInfo> detailsOf(const Edge& edge) const {
    if (edge.index >= 0) return jvmtiHeapReferenceInfo{.field = {edge.index}};
    if (edge.kind != JVMTI_HEAP_REFERENCE_STACK_LOCAL &&
        edge.kind != JVMTI_HEAP_REFERENCE_JNI_LOCAL)
      return std::nullopt;
    const HeapRoot& root = *edge.root;
    const jvmtiFrameInfo at = root.frame.method == nullptr ? jvmtiFrameInfo{} : infoOf(root.frame);
    // The details of a native local are the first of these.
    return jvmtiHeapReferenceInfo{.stack_local = {tags_.get(root.javaThread),
                                                  library::threadId.get(root.javaThread),
                                                  static_cast<jint>(root.depth), at.method,
                                                  at.location, static_cast<jint>(root.slot)}};
  }

  Then show(const Edge& edge) const {
    if (callbacks_.heap_reference_callback == nullptr) return Then::kFollow;
    Shown to(tags_, edge.to);
    if (!passes(edge.to, to)) return Then::kFollow;
    std::optional<Shown> other;
    Shown* from = edge.from == edge.to   ? &to
                  : edge.from == nullptr ? nullptr
                                         : &other.emplace(tags_, edge.from);
    const std::optional<jvmtiHeapReferenceInfo> details = detailsOf(edge);
    const jint answer = callbacks_.heap_reference_callback(
        edge.kind, details ? &*details : nullptr, to.classTag, from == nullptr ? 0 : from->classTag,
        to.size, &to.tag, from == nullptr ? nullptr : &from->tag, to.length, data_);
    return stops(answer)                         ? Then::kStop
           : (answer & JVMTI_VISIT_OBJECTS) != 0 ? Then::kFollow
                                                 : Then::kPass;
  }

  bool showValues(Object* object) {
    if (callbacks_.primitive_field_callback == nullptr &&
        callbacks_.array_primitive_value_callback == nullptr &&
        callbacks_.string_primitive_value_callback == nullptr)
      return true;
    Shown shown(tags_, object);
    const Class& type = *object->type;
    if (!passes(object, shown) || type.shape == Shape::kReferenceArray) return true;
    if (type.isArray()) {
      return callbacks_.array_primitive_value_callback == nullptr ||
             !stops(callbacks_.array_primitive_value_callback(
                 shown.classTag, shown.size, &shown.tag, shown.length,
                 primitiveType(type.component->basicType), object->addressOf(kArrayBaseOffset),
                 data_));
    }
    if (!showPrimitiveFields(object, shown)) return false;
    if (callbacks_.string_primitive_value_callback == nullptr ||
        !library::string.isInstance(object) || library::stringValue.get(object) == nullptr)
      return true;
    const std::u16string text = toUtf16(object);
    return !stops(callbacks_.string_primitive_value_callback(
        shown.classTag, shown.size, &shown.tag, reinterpret_cast<const jchar*>(text.data()),
        static_cast<jint>(text.size()), data_));
  }

  bool showPrimitiveFields(Object* object, Shown& shown) {
    return callbacks_.primitive_field_callback == nullptr ||
           std::ranges::none_of(walk_.fieldsOf(object), [&](const NumberedField& numbered) {
             const Field& field = *numbered.first;
             if (field.type == BasicType::kReference) return false;
             const jvmtiHeapReferenceInfo details{.field = {numbered.second}};
             const jvalue value{
                 .j = loadValue(object->addressOf(field.offset), field.type).as<jlong>()};
             return stops(callbacks_.primitive_field_callback(
                 field.flags.isStatic() ? JVMTI_HEAP_REFERENCE_STATIC_FIELD
                                        : JVMTI_HEAP_REFERENCE_FIELD,
                 &details, shown.classTag, &shown.tag, value, primitiveType(field.type), data_));
           });
  }

  static jvmtiPrimitiveType primitiveType(BasicType type) {
    return static_cast<jvmtiPrimitiveType>(descriptorLetter(type));
  }

  Tags& tags_;
  HeapWalk walk_;
  jint filter_;
  const Class* only_;
  const jvmtiHeapCallbacks& callbacks_;
  void* data_;
};

void forEachObject(const StoppedWorld& world, FunctionRef<bool(Object*)> visit) {
  bool goesOn = true;
  forEachReachableObject(
      world, [&](Object* object) { goesOn = goesOn && (isPrivateToVm(object) || visit(object)); },
      Referents::kFollowed);
}

void followReferences(Call& call, jint filter, jclass only, Handle start,
                      const jvmtiHeapCallbacks& callbacks, const void* data) {
  const StoppedWorld world(call.thread);
  Iteration(call, world, filter, only, callbacks, data).follow(start.get());
}

void iterate(Call& call, jint filter, jclass only, const jvmtiHeapCallbacks& callbacks,
             const void* data) {
  const StoppedWorld world(call.thread);
  Iteration iteration(call, world, filter, only, callbacks, data);
  forEachObject(world, [&](Object* object) { return iteration.show(object); });
}

// The rest is the interface of JVMTI 1.0.

void iterateInstances(Call& call, Class& type, jvmtiHeapObjectFilter filter,
                      jvmtiHeapObjectCallback callback, const void* data) {
  require(callback != nullptr, JVMTI_ERROR_NULL_POINTER);
  forEachObject(StoppedWorld(call.thread), [&](Object* object) {
    if (!object->type->isSubtypeOf(type)) return true;
    Shown shown(call.env.tags, object);
    return (filter & (shown.tag != 0 ? JVMTI_HEAP_OBJECT_TAGGED : JVMTI_HEAP_OBJECT_UNTAGGED)) ==
               0 ||
           callback(shown.classTag, shown.size, &shown.tag, const_cast<void*>(data)) !=
               JVMTI_ITERATION_ABORT;
  });
}

void iterateAll(Call& call, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                const void* data) {
  iterateInstances(call, *library::object.ifLoaded(), filter, callback, data);
}

struct OldCallbacks {
  jvmtiIterationControl show(Tags& tags, const Edge& edge) const {
    constexpr int kRootKindsBelow =
        JVMTI_HEAP_REFERENCE_JNI_GLOBAL - static_cast<int>(JVMTI_HEAP_ROOT_JNI_GLOBAL);
    Shown to(tags, edge.to);
    if (edge.from != nullptr) {
      // The old interface has no kind for a superclass.
      const auto kind = edge.kind == JVMTI_HEAP_REFERENCE_SUPERCLASS
                            ? JVMTI_REFERENCE_CLASS
                            : static_cast<jvmtiObjectReferenceKind>(edge.kind);
      return ofObject == nullptr ? JVMTI_ITERATION_IGNORE
                                 : ofObject(kind, to.classTag, to.size, &to.tag,
                                            tags.get(edge.from), edge.index, data);
    }
    const auto kind = static_cast<jvmtiHeapRootKind>(edge.kind - kRootKindsBelow);
    if (kind != JVMTI_HEAP_ROOT_STACK_LOCAL && kind != JVMTI_HEAP_ROOT_JNI_LOCAL)
      return ofRoot == nullptr ? JVMTI_ITERATION_CONTINUE
                               : ofRoot(kind, to.classTag, to.size, &to.tag, data);
    const HeapRoot& root = *edge.root;
    return ofStack == nullptr
               ? JVMTI_ITERATION_CONTINUE
               : ofStack(kind, to.classTag, to.size, &to.tag, tags.get(root.javaThread),
                         static_cast<jint>(root.depth),
                         root.frame.method == nullptr ? nullptr : idOfCode(*root.frame.method),
                         static_cast<jint>(root.slot), data);
  }

  void follow(Call& call, Handle start) const {
    const StoppedWorld world(call.thread);
    const auto visit = [&](const Edge& edge) {
      const jvmtiIterationControl answer = show(call.env.tags, edge);
      return answer == JVMTI_ITERATION_ABORT    ? Then::kStop
             : answer == JVMTI_ITERATION_IGNORE ? Then::kPass
                                                : Then::kFollow;
    };
    HeapWalk(world).follow(start.get(), visit, [](Object* /*object*/) { return true; });
  }

  jvmtiHeapRootCallback ofRoot;
  jvmtiStackReferenceCallback ofStack;
  jvmtiObjectReferenceCallback ofObject;
  void* data;
};

void followFromRoots(Call& call, jvmtiHeapRootCallback ofRoot, jvmtiStackReferenceCallback ofStack,
                     jvmtiObjectReferenceCallback ofObject, const void* data) {
  OldCallbacks{ofRoot, ofStack, ofObject, const_cast<void*>(data)}.follow(call, {});
}

void followFromObject(Call& call, Handle start, jvmtiObjectReferenceCallback ofObject,
                      const void* data) {
  nonNull(start);
  require(ofObject != nullptr, JVMTI_ERROR_NULL_POINTER);
  OldCallbacks{nullptr, nullptr, ofObject, const_cast<void*>(data)}.follow(call, start);
}

}  // namespace

void addHeapFunctions(FunctionTable& table) {
  expose<getTag, kStarted, Can::kTagObjects>(table.GetTag);
  expose<setTag, kStarted, Can::kTagObjects>(table.SetTag);
  expose<getTagged, kLive, Can::kTagObjects>(table.GetObjectsWithTags);
  expose<getSize, kStarted>(table.GetObjectSize);
  expose<getHash, kStarted>(table.GetObjectHashCode);
  expose<collect>(table.ForceGarbageCollection);
  expose<setSamplingInterval, kOnLoadOrLive, Can::kSampleAllocations>(
      table.SetHeapSamplingInterval);
  expose<followReferences, kLive, Can::kTagObjects>(table.FollowReferences);
  expose<iterate, kLive, Can::kTagObjects>(table.IterateThroughHeap);
  expose<iterateAll, kLive, Can::kTagObjects>(table.IterateOverHeap);
  expose<iterateInstances, kLive, Can::kTagObjects>(table.IterateOverInstancesOfClass);
  expose<followFromRoots, kLive, Can::kTagObjects>(table.IterateOverReachableObjects);
  expose<followFromObject, kLive, Can::kTagObjects>(table.IterateOverObjectsReachableFromObject);
}

}  // namespace breve::runtime::jvmti
