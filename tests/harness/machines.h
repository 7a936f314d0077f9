// The virtual machines that tests start, and where the build put their programs.
#pragma once

#include "tests/harness/process.h"

namespace breve::test {

enum class Machine { kBreve, kHotSpot };

// Whether the build is for another CPU, so that its programs run under qemu.
bool isEmulated();

struct TestJdk {
  int feature = 17;
  std::string root = BREVE_TEST_JDK;
};

// Those after 17 that were installed when the build was configured.
std::vector<TestJdk> laterJdks();

// The launcher over a JDK, unaffected by the user's locale and Java settings. The commands of one
// test share a cache, which starts empty.
Command javaCommand(Machine machine, const Words& arguments, const TestJdk& jdk = {});

// The classes compiled from tests/java/AREA.
std::string classesOf(const std::string& area);

// A program of this machine's JDK, such as `jar`.
std::string jdkTool(const std::string& name);

}  // namespace breve::test
