// What the builder does for the Vector API's objects, so that their boxes can be removed later.
#include "jit/optimizer/builder/vector_api.h"

namespace breve::jit {

bool Builder::vectorIntrinsic(const Method& target, Arguments arguments) {
  if (target.known < KnownMethod::kVectorBroadcast || target.known > KnownMethod::kVectorRebox)
    return false;
  if (target.known != KnownMethod::kVectorRebox)
    return VectorCall(*this, target, arguments).build();
  // The library is about to read the payload.
  pushResult(rebox(arguments[0]));
  return true;
}

void Builder::guardExactly(Node* object, const Class& type, FrameState* state) {
  addGuard(Predicate::compare(object, Condition::kNotEqual, null()), DeoptCause::kTypeCheck, state);
  addGuard(typeTest(TestKind::kExact, object, type, false), DeoptCause::kTypeCheck, state);
}

Node* Builder::rebox(Node* value) {
  const bool mayBeRemoved = value->is<op::BoxVector>() || value->is<op::Phi>();
  if (!context_.boxesVectors || value->kind != Kind::kReference || !mayBeRemoved) return value;
  const Type known = reducer_.typeOf(*value);
  if (known.type != nullptr && !isOfVectorApi(*known.type)) return value;
  return addOfType(known, op::Rebox{}, {value}, stateBefore());
}

// The library's call sites meet every species of the program, so only a known class inlines well.
void Builder::guessVectorClass(Node& loopPhi) {
  if (loopPhi.kind != Kind::kReference) return;
  const auto first = VectorClass::of(reducer_.typeOf(*loopPhi.inputs[0]));
  if (first && !hasFailed(body_, bci_, DeoptCause::kTypeCheck)) loopPhi.type = first->exactly();
}

void Builder::checkVectorClasses(const Junction& loop, uint32_t headerBci) {
  for (size_t i = 0; i < loop.phiSlots.size(); ++i) {
    const auto guessed = VectorClass::of(loop.header->phis[i]->type);
    Node* next = values_[loop.phiSlots[i]];
    if (guessed && next != nullptr && next->kind == Kind::kReference)
      guardExactly(next, *guessed->type, stateAt(headerBci));
  }
}

}  // namespace breve::jit
