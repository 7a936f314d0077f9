#include "runtime/jni/checks/misuse.h"

#include <fmt/core.h>

#include "runtime/process/frame_line.h"
#include "runtime/process/messages.h"
#include "runtime/report/crash_report.h"

namespace breve::runtime {
namespace {

void report(std::string_view severity, std::string_view culprit, std::string_view problem) {
  std::string text = fmt::format("{} in native method: {}: {}\n", severity, culprit, problem);
  if (const Thread* thread = Thread::current()) {
    forEachFrame(*thread, [&](const Frame& frame) {
      text += stackTraceLine(frame);
      return true;
    });
  }
  writeMessage(vmOutput(), text);
}

}  // namespace

void warnOfMisuse(std::string_view culprit, std::string_view problem) {
  report("WARNING", culprit, problem);
}

void abortForMisuse(std::string_view culprit, std::string_view problem) {
  report("FATAL ERROR", culprit, problem);
  abortWithoutReport();
}

}  // namespace breve::runtime
