// The code of the operations on vectors, which emitters.cpp passes on.
#pragma once

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

class CodeGenerator;

// Of the vector that the node makes. Zero for a phi, or if it makes none.
uint32_t vectorBytesOf(const Node& node);

void emit(const op::Vector& vector, CodeGenerator& out);
void emit(const op::VectorPayload& payload, CodeGenerator& out);
void emit(const op::MaskedLoad& load, CodeGenerator& out);
void emit(const op::MaskedStore& store, CodeGenerator& out);

}  // namespace breve::jit
