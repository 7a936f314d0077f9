// The names of the classes, then how to come by each object, then the content of each that is new.
// A content is the object's memory after the class word, with indices in place of references.
#include "runtime/cache/object_graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/heap/heap.h"
#include "vm/heap/scanning.h"
#include "vm/library/core_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

enum class Form : uint8_t { kInstance, kArray, kInternedString, kConstant };

bool isOfJavaBase(const Class& type) {
  return !type.element().isHidden && &type.module() == &library::object.ifLoaded()->module();
}

bool isPlainData(const Class& type) {
  return isOfJavaBase(type) && !type.hasFinalizer &&
         (type.shape == Shape::kPlain || isArrayShape(type.shape));
}

}  // namespace

GraphWriter::GraphWriter(std::span<const Field* const> cleared,
                         std::span<const Class* const> owners)
    : cleared_(cleared) {
  forEachClass([&](const Class& type) {
    if (!type.isInitialized() || !isOfJavaBase(type)) return;
    forEachStaticObject(type, [&](const Field& field, Object* value) {
      if (field.flags.isFinal() || field.hints.has(Hint::kStable))
        constants_.emplace(value, &field);
    });
  });
  for (const Class* owner : owners) {
    forEachStaticObject(*owner, [&](const Field&, Object* value) { constants_.erase(value); });
  }
}

uint32_t GraphWriter::indexOf(Object* object) {
  const auto [place, isNew] = objectIndices_.try_emplace(object, objects_.size());
  if (isNew) objects_.push_back(object);
  return place->second;
}

uint32_t GraphWriter::indexOf(const Class& type) {
  const auto [place, isNew] = classIndices_.try_emplace(&type, classes_.size());
  if (isNew) classes_.push_back(&type);
  return place->second;
}

uint32_t GraphWriter::add(Object* root) {
  const uint32_t index = indexOf(root);
  while (described_ < objects_.size()) describe(objects_[described_++]);
  return index;
}

void GraphWriter::describe(Object* object) {
  const Class& type = *object->type;
  const bool isInternedString = library::string.isInstance(object) && isInterned(object);
  const auto constant = constants_.find(object);
  if (isInternedString) {
    descriptions_.put(Form::kInternedString);
    descriptions_.putText(toModifiedUtf8(object));
  } else if (constant != constants_.end()) {
    descriptions_.put(Form::kConstant);
    descriptions_.put(indexOf(*constant->second->holder));
    descriptions_.put(constant->second->offset);
    // Hash tables in the graph may have placed the constant by its identity hash.
    descriptions_.put(object->hash());
  } else if (isPlainData(type)) {
    descriptions_.put(type.isArray() ? Form::kArray : Form::kInstance);
    descriptions_.put(indexOf(type));
    if (type.isArray()) descriptions_.put(object->asArray()->length);
    copyContent(object);
  } else {
    throw UnsavableGraph("it holds an instance of " + type.externalName());
  }
}

void GraphWriter::copyContent(Object* object) {
  const Class& type = *object->type;
  const auto* memory = reinterpret_cast<const uint8_t*>(object);
  std::vector<uint8_t> bytes(memory, memory + objectSize(object, type));
  auto* copy = reinterpret_cast<Object*>(bytes.data());
  copy->status = object->hash() << Object::kHashShift;
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    for (const Field& field : holder->fields) {
      if (field.isInjected() || std::ranges::find(cleared_, &field) != cleared_.end()) {
        std::memset(&bytes[field.offset], 0, size_t{1} << sizeShift(field.type));
      }
    }
  }
  forEachStrongPlace(copy, type,
                     [&](Reference& place) { place = Reference{indexOf(expand(place))}; });
  contents_.append(std::span(bytes).subspan(sizeof(Object::type)));
}

void GraphWriter::writeTo(Encoder& encoder) const {
  encoder.putCount(classes_.size());
  for (const Class* type : classes_) encoder.putText(type->name);
  encoder.putCount(objects_.size());
  encoder.append(descriptions_.bytes());
  encoder.append(contents_.bytes());
}

GraphReader::GraphReader(Thread& thread, Decoder& decoder) : thread_(thread), objects_(thread) {
  classes_.resize(decoder.getCount());
  for (Class*& type : classes_) {
    type = &loadClass(thread, Loader::boot(), decoder.getText());
    link(thread, *type);
  }
  const uint32_t count = decoder.getCount();
  objects_.set(library::object.newArray(thread, static_cast<int32_t>(count)));
  blank_.reserve(count);
  for (uint32_t index = 1; index < count; ++index) {
    Object* object = create(decoder, index);
    objects_.array()->put(index, object);
  }
  for (const uint32_t index : blank_) fill(at(index), decoder);
}

Object* GraphReader::create(Decoder& decoder, uint32_t index) {
  const auto form = decoder.get<Form>();
  if (form == Form::kInternedString) return internString(thread_, decoder.getText());
  Class& type = *classes_[decoder.get<uint32_t>()];
  if (form != Form::kConstant) {
    blank_.push_back(index);
    return form == Form::kArray ? newArray(thread_, type, decoder.get<int32_t>())
                                : newInstance(thread_, type);
  }
  initialize(thread_, type);
  auto* constant = type.mirror->get<Object*>(decoder.get<uint32_t>());
  const auto hash = decoder.get<uint32_t>();
  if (constant == nullptr || (hash != 0 && !adoptIdentityHash(constant, hash))) {
    throw UnsavableGraph(fmt::format("a constant of {} is not as it was", type.externalName()));
  }
  return constant;
}

void GraphReader::fill(Object* object, Decoder& contents) const {
  const Class& type = *object->type;
  const Bytes content = contents.take(objectSize(object, type) - sizeof(Object::type));
  std::memcpy(object->addressOf(sizeof(Object::type)), content.data(), content.size());
  forEachStrongPlace(object, type, [&](Reference& place) {
    storeAt<Object*>(&place, at(static_cast<uint32_t>(place)));
  });
}

void GraphReader::initializeClasses() const {
  for (Class* type : classes_) initialize(thread_, *type);
}

}  // namespace breve::runtime
