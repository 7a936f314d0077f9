#include "jit/optimizer/backend/state_encoder.h"

namespace breve::jit {

size_t StateEncoder::numberOf(const Node& named) {
  const auto number = static_cast<size_t>(std::ranges::find(named_, &named) - named_.begin());
  if (number == named_.size()) named_.push_back(&named);
  return number;
}

void StateEncoder::put(ValueTag tag, uint64_t payload) {
  put(payload << kValueTagBits | static_cast<uint64_t>(tag));
}

void StateEncoder::put(Location place) {
  if (place.constant == nullptr) {
    put(place.area == Location::Area::kRegister ? ValueTag::kRegister : ValueTag::kSlot,
        place.index);
  } else if (place.constant->isConstant()) {
    put(ValueTag::kConstant);
    put(foldSign(place.constant->bits()));
  } else {
    put(place.constant->is<op::MirrorConstant>() ? ValueTag::kMirror : ValueTag::kReferenceAt,
        numberOf(*place.constant));
  }
}

void StateEncoder::put(const Node* value, const Node& user, Locator locate) {
  if (value == nullptr) {
    put(ValueTag::kDead);
  } else if (value->is<op::RemovedObject>()) {
    uint64_t index = 0;
    for (const VirtualObject* object = user.virtuals; object->allocation != value;
         object = object->next)
      ++index;
    put(ValueTag::kRemovedObject, index);
  } else if (value->is<op::SumInState>()) {
    put(ValueTag::kDead, kSum);
    put(foldSign(value->inputs[1]->bits()));
    put(value->inputs[0], user, locate);
  } else if (value->kind == Kind::kVector) {
    put(ValueTag::kVector, locate(*value).index);
  } else {
    put(locate(*value));
  }
}

uint32_t StateEncoder::encode(const Node& node, RegisterSet compressed,
                              std::span<const Location> roots, Locator locate) {
  const auto start = static_cast<uint32_t>(bytes_.size());
  put(compressed.bits());
  put(roots.size());
  for (const Location root : roots) put(root);

  size_t objects = 0;
  for (const VirtualObject* object = node.virtuals; object != nullptr; object = object->next)
    ++objects;
  put(objects);
  for (const VirtualObject* object = node.virtuals; object != nullptr; object = object->next) {
    put(numberOf(*object->allocation));
    put(object->allocation->as<op::RemovedObject>().length);
  }
  for (const VirtualObject* object = node.virtuals; object != nullptr; object = object->next) {
    put(object->members.size());
    for (size_t i = 0; i < object->members.size(); ++i) {
      put(object->members[i].offset);
      put(static_cast<uint64_t>(object->members[i].type));
      put(object->values[i], node, locate);
    }
    put(object->values.back(), node, locate);
  }
  for (const FrameState* frame = node.state; frame != nullptr; frame = frame->parent) {
    put(frame->values.size());
    for (const Node* value : frame->values) put(value, node, locate);
  }

  // The guards of one instruction usually have the same state.
  const auto all = std::span(bytes_);
  if (!std::ranges::equal(all.subspan(previous_, start - previous_), all.subspan(start)))
    return previous_ = start;
  bytes_.resize(start);
  return previous_;
}

}  // namespace breve::jit
