#include <dlfcn.h>
#include <gtest/gtest.h>

namespace breve::test {
namespace {

// An update of a JDK can link to more than its first release did, and then fails to load without
// it.
TEST(Exports, IncludeThoseThatUpdatesOfJdk25Need) {
  void* machine = dlopen(BREVE_TEST_BUILD "/lib/breve/libjvm.so", RTLD_NOW);
  ASSERT_NE(machine, nullptr) << dlerror();
  for (const char* name : {"JVM_AOTEndRecording", "JVM_ReferenceGet"})
    EXPECT_NE(dlsym(machine, name), nullptr) << name;
}

}  // namespace
}  // namespace breve::test
