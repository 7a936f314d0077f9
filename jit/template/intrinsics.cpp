// The intrinsics, on the virtual frame.
#include "jit/lowering/intrinsics.h"

#include "jit/template/templates.h"

namespace breve::jit {

using enum Intrinsic::Action;

void Templates::intrinsic(const Intrinsic& intrinsic, const Method& target) {
  const Kind kind = kindOf(target.result);
  switch (intrinsic.action) {
    case kBinary: binary(intrinsic.binary, kind); break;
    case kUnary: unary(intrinsic.unary, frame_.top().kind, kind); break;
    case kMoveBits: {
      const Register source = frame_.popRegister();
      const Register destination = result(kind);
      code_.move(kind, destination, source);
      frame_.push(kind, destination);
      break;
    }
    case kGetClass: {
      const Register object = frame_.popRegister();
      const Register mirror = result(kind, object);
      code_.load(BasicType::kInt, mirror, classWordOf(object));
      code_.load(BasicType::kInt, mirror, Address::at(mirror, offsetof(Class, mirror)));
      frame_.push(kind, mirror, true);
      break;
    }
    case kCurrentThread: {
      const Register thread = result(kind);
      code_.load(BasicType::kLong, thread, threadField(offsetof(ThreadState, currentThread)));
      frame_.push(kind, thread);
      break;
    }
    case kFence:
      frame_.drop(1);
      code_.fence(intrinsic.fence);
      break;
    default: unsafeAccess(intrinsic, target);
  }
}

void Templates::unsafeAccess(const Intrinsic& intrinsic, const Method& target) {
  const bool loads = intrinsic.action == kLoad;
  const BasicType type = accessedType(intrinsic, target);
  const Register value = loads ? Register::kNone : frame_.popRegister();
  const Register expected =
      intrinsic.action == kCompareAndSet ? frame_.popRegister() : Register::kNone;
  const Register offset = frame_.popRegister();
  const Address place{frame_.popRegister(), 0, offset};
  frame_.drop(1);
  if (intrinsic.action == kStore) {
    emitHeapStore(code_, type, place, value, intrinsic.ordering, false);
    return;
  }
  const Kind kind = kindOf(target.result);
  const Register destination = frame_.temporary(kind);
  switch (intrinsic.action) {
    case kLoad: code_.load(type, destination, place, intrinsic.ordering); break;
    case kCompareAndSet: code_.compareAndSet(type, destination, place, expected, value); break;
    case kExchange: code_.exchange(type, destination, place, value); break;
    default: code_.fetchAndAdd(type, destination, place, value);
  }
  if (!loads && type == BasicType::kReference) code_.dirtyCard(place);
  frame_.push(kind, destination);
}

}  // namespace breve::jit
