#include "runtime/jni/checks/checked_method.h"

#include "runtime/jni/checks/inspection.h"
#include "runtime/jni/checks/misuse.h"
#include "runtime/jni/checks/references.h"

namespace breve::runtime {

CheckedMethodCall::CheckedMethodCall(Environment& environment, const Method& method,
                                     const NativeSignature& signature,
                                     NativeSignature::Words& words)
    : thread_(environment.thread()),
      method_(method),
      callersCriticalRegions_(std::exchange(criticalRegions, 0)) {
  signature.replaceReferences(
      words, [&](jobject argument) { return environment.newLocal(objectOf(argument)); });
}

CheckedMethodCall::~CheckedMethodCall() {
  if (std::exchange(criticalRegions, callersCriticalRegions_) != 0)
    warnOfMisuse(method_.qualifiedName(), "returned inside a critical region");
}

void CheckedMethodCall::checkResult(Slot result) const {
  if (method_.result == BasicType::kReference && result.bits != 0 &&
      kindOfReference(thread_, result.as<jobject>()) == JNIInvalidRefType)
    abortForMisuse(method_.qualifiedName(), "the reference that it returned is invalid");
}

}  // namespace breve::runtime
