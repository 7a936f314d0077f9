// The two halves of linkCall. resolveMethod depends on the opcode only for its errors, so a
// constant pool remembers its result.
#pragma once

#include "vm/classes/resolution.h"

namespace breve {

struct ResolvedMethod {
  Method& method;
  bool isPolymorphic;  // `method` is then the declaration, whatever descriptor was asked for
};

ResolvedMethod resolveMethod(Thread& thread, Class* accessor, Class& type,
                             const NameAndType& method, Opcode opcode);

// For a method that is not signature polymorphic. `type` is the class that the reference names.
CallTarget targetOfCall(Thread& thread, Class* caller, Class& type, Method& resolved,
                        Opcode opcode);

}  // namespace breve
