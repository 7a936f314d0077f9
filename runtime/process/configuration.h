// How this VM was started. Set once, before the boot, and constant afterwards.
#pragma once

#include <jni.h>

#include "runtime/installation/home.h"
#include "runtime/options/options.h"

namespace breve::runtime {

struct Configuration {
  Options options;
  Jdk jdk;
  Installation breve;
  // What an embedding program asked to have called before the VM ends the process, before it
  // aborts, and in place of printing.
  void (*exitHook)(jint status) = nullptr;
  void (*abortHook)() = nullptr;
  jint (*printHook)(FILE* output, const char* format, va_list values) = nullptr;
};

// Also reads JAVA_TOOL_OPTIONS, _JAVA_OPTIONS and the files that options name, and sets
// `settings` and `compileCommands`.
// Throws OptionError or InstallationError.
void configure(const JavaVMInitArgs& arguments);

const Configuration& configuration();

}  // namespace breve::runtime
