#include "vm/verifier/verifier.h"

#include "vm/classfile/modifiers.h"
#include "vm/classfile/versions.h"
#include "vm/verifier/checked_method.h"
#include "vm/verifier/type_checking.h"
#include "vm/verifier/type_inference.h"

namespace breve {

void verify(const ClassFile& file, Hierarchy& hierarchy) {
  const auto verifyMethods = [&](Rules rules, auto verifyMethod) {
    TypeSystem types(file, hierarchy, rules);
    for (const MemberInfo& info : file.methods()) {
      if (!hasCode(info.flags)) continue;
      CheckedMethod method(file, info, types);
      verifyMethod(method);
    }
  };
  if (file.majorVersion() >= kJava6) {
    try {
      verifyMethods(Rules::kChecking, checkTypes);
      return;
    } catch (const ClassFileError&) {
      // Only version 50 falls back to type inference (JVMS 4.10).
      if (file.majorVersion() > kJava6) throw;
    }
  }
  verifyMethods(Rules::kInference, inferTypes);
}

}  // namespace breve
