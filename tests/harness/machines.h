// The virtual machines that tests start, and where the build put their programs.
#pragma once

#include "tests/harness/process.h"

namespace breve::test {

enum class Machine { kBreve, kHotSpot };

// Whether the build is for another CPU, so that its programs run under qemu.
bool isEmulated();

// The launcher over the build's JDK, unaffected by the user's locale and Java settings.
Command javaCommand(Machine machine, const Words& arguments);

// The classes compiled from tests/java/AREA.
std::string classesOf(const std::string& area);

// A program of this machine's JDK, such as `jar`.
std::string jdkTool(const std::string& name);

}  // namespace breve::test
