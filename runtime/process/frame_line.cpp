#include "runtime/process/frame_line.h"

#include <fmt/core.h>

#include "vm/classes/modules.h"
#include "vm/methods/method_body.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {

std::string stackTraceLine(const Frame& frame) {
  const Class& holder = *frame.method->holder;
  const std::string& module = holder.module().name;
  std::string place = "Native Method";
  if (!frame.method->flags.isNative()) {
    const std::string_view file = sourceFileName(frame.method->source());
    const int32_t line = lineNumberAt(*frame.method, frame.bci);
    place = file.empty() ? "Unknown Source" : file;
    if (!file.empty() && line >= 0) place += fmt::format(":{}", line);
  }
  return fmt::format("\tat {}.{}({}{}{})\n", holder.externalName(), frame.method->name(), module,
                     module.empty() ? "" : "/", place);
}

}  // namespace breve::runtime
