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
  // What an embedding program asked to have called before the VM ends the process.
  void (*exitHook)(jint status) = nullptr;
};

// Also reads JAVA_TOOL_OPTIONS and _JAVA_OPTIONS, and sets `settings`.
// Throws OptionError or InstallationError.
void configure(const JavaVMInitArgs& arguments);

const Configuration& configuration();

}  // namespace breve::runtime
