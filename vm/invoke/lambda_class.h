// The class file of a lambda, as LambdaMetafactory specifies it and as reflection knows it.
#pragma once

#include <optional>
#include <vector>

#include "vm/classfile/opcodes.h"
#include "vm/invoke/method_type.h"

namespace breve {

struct Lambda {
  const Class& caller;
  std::string_view methodName;  // of the interface's method
  MethodType factory;           // from the captured values to the interface
  MethodType declared;          // of the interface's method
  MethodType dynamic;           // the same, with its type arguments filled in
  bool isSerializable = false;

  // The implementation, and the instruction that calls it: kNew for a constructor.
  Opcode opcode = Opcode::kInvokestatic;
  const Class* holder = nullptr;
  NameAndType member;
  MethodType implementation;  // with the receiver, and with a constructor's result
};

// Nothing if the types do not fit, or need more than casting, boxing and unboxing.
// If the lambda captures values, the last method is kLambdaFactory. Not a safepoint.
std::optional<std::vector<uint8_t>> writeLambdaClass(const Lambda& lambda, std::string_view name);

}  // namespace breve
