// Allocation, type checks and monitors as machine code, written once for every compiler and CPU.
// The registers given to one operation are all different.
#pragma once

#include "jit/code/code_builder.h"

namespace breve::jit {

inline Address classWordOf(Register object) { return Address::at(object, offsetof(Object, type)); }
inline Address lengthOf(Register array) { return Address::at(array, kArrayLengthOffset); }
inline Address threadField(size_t offset) { return Address::at(kThreadRegister, offset); }

// A class that the compiler knows, or that a register holds.
struct ClassOperand {
  const Class* known = nullptr;
  Register reg = Register::kNone;
};

// `result` is written only if the object fits in the thread's buffer, or as a temporary.
void emitNewInstance(CodeBuilder& code, Register result, ClassOperand type, Register temporary,
                     Label slow);
// Also goes to `slow` for a length that is negative or large.
void emitNewArray(CodeBuilder& code, Register result, ClassOperand type, uint32_t elementShift,
                  Operand length, Register temporary, Label slow);

// Leaves the address of the InterfaceEntry in `entry`. `type` keeps its value.
struct ProbeRegisters {
  Register type;
  Register entry;
  Register temporary;
};
void emitFindInterface(CodeBuilder& code, ProbeRegisters registers, ClassOperand interface,
                       Label absent);

// Falls through if the object with that class word is an instance of `wanted`.
void emitTypeCheck(CodeBuilder& code, Address classWord, ClassOperand wanted,
                   std::array<Register, 3> temporaries, Label fails);

// Whether entering a monitor may give its object the thread's bias (vm/threads/lock_bias.h).
enum class Biasing : uint8_t { kForbidden, kAllowed };

// tryEnterMonitor and tryExitMonitor. Entering is also the null check.
void emitMonitorEnter(CodeBuilder& code, Register object, std::array<Register, 3> temporaries,
                      Biasing biasing, Label slow);
void emitMonitorExit(CodeBuilder& code, Register object, std::array<Register, 3> temporaries,
                     Label slow);

// At the start of a handler.
void emitTakeException(CodeBuilder& code, Register destination);

// Tells the collector that a reference has been stored there. All compiled code does it by this.
void emitWriteBarrier(CodeBuilder& code, Address address);

// A store to a field or element, with the write barrier if it needs one.
void emitHeapStore(CodeBuilder& code, BasicType type, Address address, Operand value,
                   Ordering ordering, bool checksNull);

}  // namespace breve::jit
