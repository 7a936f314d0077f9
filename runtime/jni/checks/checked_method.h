// What -Xcheck:jni adds to a call of a native method.
#pragma once

#include "runtime/jni/environment.h"
#include "runtime/jni/native_signature.h"

namespace breve::runtime {

// Lies within the NativeCall.
class CheckedMethodCall {
 public:
  // Passes the references as local ones, which can be told from those of a call that has ended.
  CheckedMethodCall(Environment& environment, const Method& method,
                    const NativeSignature& signature, NativeSignature::Words& words);
  CheckedMethodCall(const CheckedMethodCall&) = delete;
  CheckedMethodCall& operator=(const CheckedMethodCall&) = delete;
  ~CheckedMethodCall();

  void checkResult(Slot result) const;

 private:
  const Thread& thread_;
  const Method& method_;
  uint32_t callersCriticalRegions_;
};

}  // namespace breve::runtime
