// The heap as JVMTI describes it: references by their kinds, and fields by their numbers. The world
// is stopped while a walk exists.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/jvmti/environment.h"
#include "runtime/management/heap_roots.h"
#include "vm/heap/heap_bitmap.h"

namespace breve::runtime::jvmti {

struct Edge {
  jvmtiHeapReferenceKind kind;
  Object* from;  // null for a root
  Object* to;
  jint index = -1;  // of a field, an element or a constant
  const HeapRoot* root = nullptr;
};

// A field and its number among all that its class has, those of its interfaces first.
using NumberedField = std::pair<const Field*, jint>;

class HeapWalk {
 public:
  enum class Then : uint8_t { kFollow, kPass, kStop };

  explicit HeapWalk(const StoppedWorld& world);

  // Shows each reference of each object that `start` reaches, or that the roots reach if it is
  // null. `leave` is called with each such object after its references, and returns whether to go
  // on.
  void follow(Object* start, FunctionRef<Then(const Edge&)> visit,
              FunctionRef<bool(Object*)> leave);

  // Those of an instance, or for a mirror the static fields of its class.
  const std::vector<NumberedField>& fieldsOf(Object* object);

 private:
  void reach(Object* object);
  void offer(const Edge& edge);
  void offerClassEdges(Object* mirror);
  void offerEdges(Object* object);

  const StoppedWorld& world_;
  HeapBitmap seen_;
  std::vector<Reference> work_;
  const FunctionRef<Then(const Edge&)>* visit_ = nullptr;
  bool isStopped_ = false;
  std::unordered_map<const Class*, std::vector<NumberedField>> instanceFields_;
  std::unordered_map<const Class*, std::vector<NumberedField>> staticFields_;
};

}  // namespace breve::runtime::jvmti
