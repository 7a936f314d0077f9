#include "vm/verifier/type_checking.h"

#include <fmt/core.h>

#include "vm/verifier/stack_map.h"
#include "vm/verifier/type_flow.h"

namespace breve {
namespace {

class TypeChecker final : TypeFlow {
 public:
  explicit TypeChecker(CheckedMethod& method) : TypeFlow(method), stackMap_(method, frame()) {}

  void run() {
    bool fallsThrough = true;
    for (uint32_t bci = 0; bci < method().length();) {
      method().moveTo(bci);
      if (const std::optional<FrameTypes> declared = stackMap_.frameAt(bci)) {
        if (fallsThrough) flowTo(bci, frame());
        setFrame(*declared);
      } else {
        method().require(fallsThrough, "Expecting a stack map frame");
      }
      const Instruction instruction = method().at(bci);
      method().require(!isJsrOrRet(instruction.opcode()), "Bad instruction: jsr or ret");
      execute(instruction);
      instruction.forEachTarget([&](uint32_t target) { flowTo(target, frame()); });
      fallsThrough = (instruction.info().flags & kStops) == 0;
      bci = instruction.nextBci();
    }
    method().require(!fallsThrough, "Control flow falls through code end");
  }

 private:
  void reachHandler(uint32_t row, const FrameTypes& frame) override {
    flowTo(method().code().handlers[row].handler, frame);
  }

  // JVMS 4.10.1.4
  void flowTo(uint32_t target, const FrameTypes& current) {
    const std::optional<FrameTypes> declared = stackMap_.frameAt(target);
    if (!declared) method().fail(fmt::format("Expecting a stackmap frame at target {}", target));
    method().spend(declared->locals.size() + declared->stack.size());
    const auto mismatch = [&](std::string_view part) {
      return fmt::format("Inconsistent stackmap frames at target {}: {}", target, part);
    };
    const auto check = [&](std::string_view part, size_t slot, SlotType found, SlotType expected) {
      if (types().isAssignable(found, expected)) return;
      method().failType(mismatch(fmt::format("{}[{}]", part, slot)), found,
                        types().describe(expected));
    };
    if (current.stack.size() != declared->stack.size()) method().fail(mismatch("stack size"));
    for (size_t slot = 0; slot < declared->locals.size(); ++slot) {
      check("locals", slot, current.local(slot), declared->locals[slot]);
    }
    for (size_t slot = 0; slot < declared->stack.size(); ++slot) {
      check("stack", slot, current.stack[slot], declared->stack[slot]);
    }
    if (current.thisIsUninitialized && !declared->thisIsUninitialized) {
      method().fail(mismatch("this is uninitialized"));
    }
  }

  StackMap stackMap_;
};

}  // namespace

void checkTypes(CheckedMethod& method) { TypeChecker(method).run(); }

}  // namespace breve
