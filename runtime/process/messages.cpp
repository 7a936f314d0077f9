#include "runtime/process/messages.h"

#include "runtime/process/configuration.h"

namespace breve::runtime {
namespace {

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): the hook takes a va_list
void printValues(FILE* output, const char* format, ...) {
  va_list values;
  va_start(values, format);
  printMessage(output, format, values);
  va_end(values);
}

}  // namespace

FILE* vmOutput() { return configuration().options.printsToStderr ? stderr : stdout; }

int printMessage(FILE* output, const char* format, va_list values) {
  const auto hook = configuration().printHook;
  const bool isConsole = output == stdout || output == stderr;
  return hook != nullptr && isConsole ? hook(output, format, values)
                                      : std::vfprintf(output, format, values);
}

void writeMessage(FILE* output, const std::string& text) {
  printValues(output, "%s", text.c_str());
  std::fflush(output);
}

}  // namespace breve::runtime
