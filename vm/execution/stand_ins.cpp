#include "vm/execution/stand_ins.h"

#include <fmt/core.h>

#include "vm/classes/dispatch.h"
#include "vm/execution/frames.h"
#include "vm/methods/method_body.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

bool isAtInvokevirtual(const Thread& thread) {
  bool found = false;
  forEachFrame(thread, [&](const Frame& frame) {
    found = frame.method->kind == MethodKind::kBytecode &&
            bodyOf(*frame.method).instructionAt(frame.bci).opcode() == Opcode::kInvokevirtual;
    return false;
  });
  return found;
}

}  // namespace

Method& standInOrThrow(Thread& thread, const Class& receiver, const Method& selected) {
  if (selected.kind == MethodKind::kConflictingDefaults) {
    throwConflictingDefaults(thread, receiver, selected.signature());
  }
  if (selected.kind == MethodKind::kNotPublic) {
    if (isAtInvokevirtual(thread)) return *selected.holder->findMethod(selected.signature());
    raise(thread, library::illegalAccessError, fmt::format("'{}'", selected.sourceName()));
  }
  const Class& holder = *selected.holder.get();
  std::string method = selected.sourceName();
  const std::string qualifier = " " + dottedName(holder.name) + ".";
  if (const size_t at = method.find(qualifier); at != std::string::npos)
    method.replace(at, qualifier.size(), " ");
  raise(
      thread, library::abstractMethodError,
      fmt::format("Receiver class {} does not define or inherit an implementation of the resolved "
                  "method 'abstract {}' of {} {}.",
                  receiver.externalName(), method,
                  holder.isInterface() ? "interface" : "abstract class", holder.externalName()));
}

}  // namespace breve
