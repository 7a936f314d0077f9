// Writes the objects that some roots reach, and builds them again in a later run of the same build
// on the same JDK. Only plain data of java.base's classes can be written.
//
// An object that a constant static field holds, such as an enum's, is written as that field, and an
// interned string as its text. So both have their usual identity in the later run.
#pragma once

#include <span>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "runtime/cache/encoding.h"
#include "vm/base/no_safepoint.h"
#include "vm/model/class.h"

namespace breve::runtime {

struct UnsavableGraph : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename Visitor>
void forEachStaticObject(const Class& type, Visitor visit) {
  for (const Field& field : type.fields) {
    if (field.flags.isStatic() && field.type == BasicType::kReference) {
      visit(field, type.mirror->get<Object*>(field.offset));
    }
  }
}

// A GraphWriter holds plain pointers to objects, so it forbids safepoints while it exists.
class GraphWriter {
 public:
  // `cleared` are fields that are written as null. The objects that `owners` hold in their static
  // fields are written in full, since those classes will get them from the graph.
  GraphWriter(std::span<const Field* const> cleared, std::span<const Class* const> owners);

  // Adds the object and all that it reaches. Returns its index. Throws UnsavableGraph.
  uint32_t add(Object* root);
  void writeTo(Encoder& encoder) const;

 private:
  uint32_t indexOf(Object* object);
  uint32_t indexOf(const Class& type);
  void describe(Object* object);
  void copyContent(Object* object);

  [[no_unique_address]] NoSafepoint noSafepoint_;
  std::span<const Field* const> cleared_;
  std::unordered_map<Object*, const Field*> constants_;
  std::vector<Object*> objects_{nullptr};
  std::unordered_map<Object*, uint32_t> objectIndices_{{nullptr, 0}};
  size_t described_ = 1;
  std::vector<const Class*> classes_;
  std::unordered_map<const Class*, uint32_t> classIndices_;
  Encoder descriptions_;
  Encoder contents_;
};

class GraphReader {
 public:
  // Builds the objects. It initializes only the classes whose constants the graph refers to.
  // A safepoint. Throws UnsavableGraph if such a constant is missing.
  GraphReader(Thread& thread, Decoder& decoder);

  Object* at(uint32_t index) const { return objects_.array()->at(index); }
  // Initializes the classes that the graph names.
  void initializeClasses() const;

 private:
  Object* create(Decoder& decoder, uint32_t index);
  void fill(Object* object, Decoder& contents) const;

  Thread& thread_;
  Rooted objects_;
  std::vector<Class*> classes_;
  std::vector<uint32_t> blank_;  // the indices of the objects that `fill` completes
};

}  // namespace breve::runtime
