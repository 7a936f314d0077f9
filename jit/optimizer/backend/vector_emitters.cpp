#include "jit/optimizer/backend/vector_emitters.h"

#include "jit/optimizer/backend/code_generator.h"
#include "jit/optimizer/ir/vector_class.h"

namespace breve::jit {
namespace {

Address addressOf(const Place& place, const CodeGenerator& out) {
  return {out.reg(0), place.offset, out.reg(1), place.shift};
}

}  // namespace

uint32_t vectorBytesOf(const Node& node) {
  if (node.kind != Kind::kVector || node.is<op::Phi>()) return 0;
  if (const auto* vector = node.tryAs<op::Vector>()) return vector->instruction.shape.bytes();
  if (const auto* payload = node.tryAs<op::VectorPayload>())
    return VectorClass::ofBox(*payload->type).payloadShape().bytes();
  return (node.is<op::Load>() ? node.place() : node.as<op::MaskedLoad>().place).shape().bytes();
}

void emit(const op::Vector& vector, CodeGenerator& out) {
  out.vectors.emit(vector.instruction, out.result(),
                   std::span(out.placement().inputs).first(out.node().inputs.size()));
}

void emit(const op::VectorPayload& payload, CodeGenerator& out) {
  const Field& field = VectorClass::ofBox(*payload.type).payloadField();
  out.code.load(BasicType::kReference, out.temporary(), Address::at(out.reg(0), field.offset));
  out.vectors.load(out.result(), {out.temporary(), kArrayBaseOffset}, vectorBytesOf(out.node()));
}

void emit(const op::MaskedLoad& load, CodeGenerator& out) {
  out.vectors.loadMasked(load.place.shape(), out.result(), addressOf(load.place, out), out.reg(2));
}

void emit(const op::MaskedStore& store, CodeGenerator& out) {
  out.vectors.storeMasked(store.place.shape(), addressOf(store.place, out), out.reg(3), out.reg(2));
}

}  // namespace breve::jit
