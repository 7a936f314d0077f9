// -Xcheck:jni, on the cases of tests/native/misuses.cpp and on native code that is right.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Outcome checked(const Words& arguments, const TestJdk& jdk = {}) {
  return run(javaCommand(Machine::kBreve, Words{"-Xcheck:jni"} + arguments, jdk));
}

Words misuser(const Words& cases) {
  return Words{"-cp", classesOf("system"), "Misuser",
               BREVE_TEST_BUILD "/java/libbreve_test_misuses.so"} +
         cases;
}

struct Misuse {
  const char* name;
  const char* report;
};

constexpr Misuse kWarnings[] = {
    {"pendingException",
     "GetArrayLength: called with an exception pending: java.lang.IllegalStateException"},
    {"uncheckedException",
     "GetArrayLength: called without checking for an exception after CallIntMethod"},
    {"callInCritical", "GetArrayLength: called inside a critical region"},
    {"returnInCritical", "Misuser::run: returned inside a critical region"},
    {"descriptorAsName",
     "FindClass: \"Ljava/lang/String;\" is not a class name of the form java/lang/String"},
    {"badText", "NewStringUTF: the text is not modified UTF-8"},
    {"manyLocals", "NewLocalRef: 33 local references exceed the frame's capacity"},
};

constexpr Misuse kErrors[] = {
    {"detachedThread", "GetVersion: the calling thread is not attached"},
    {"otherThread", "FindClass: the JNIEnv belongs to another thread"},
    {"foreignLocal", "GetObjectClass: a reference is invalid"},
    {"deletedLocal", "GetObjectClass: a reference is invalid"},
    {"keptLocal", "GetObjectClass: a reference is invalid"},
    {"deletedGlobal", "GetObjectClass: a reference is invalid"},
    {"deletedWeak", "NewLocalRef: a reference is invalid"},
    {"deletedArgument", "CallStaticVoidMethod: a reference is invalid"},
    {"deletedResult", "Misuser::run: the reference that it returned is invalid"},
    {"localAsGlobal", "DeleteGlobalRef: expected a global reference, but got a local one"},
    {"globalAsLocal", "DeleteLocalRef: expected a local reference, but got a global one"},
    {"globalAsWeak", "DeleteWeakGlobalRef: expected a weak reference, but got a global one"},
    {"nullClass", "GetMethodID: expected a class, but got null"},
    {"objectAsClass", "GetMethodID: expected a class, but got Misuser"},
    {"fieldType", "GetLongField: expected a field of type long, but Misuser.number is of type int"},
    {"fieldClass", "GetIntField: the ID is not that of a field of java.lang.String"},
    {"fieldOfNull", "GetIntField: expected an object, but got null"},
    {"staticField", "SetIntField: Misuser.count is static"},
    {"instanceField", "GetStaticIntField: Misuser.number is not static"},
    {"methodClass", "CallIntMethod: the ID is not that of a method of java.lang.String"},
    {"staticMethod", "CallVoidMethod: Misuser.fail is static"},
    {"instanceMethod", "CallStaticIntMethod: Misuser.get is not static"},
    {"methodAsConstructor", "NewObject: Misuser::get is not a constructor"},
    {"objectAsArray", "GetArrayLength: expected an array, but got Misuser"},
    {"elementType", "GetFloatArrayElements: expected an array of floats, but got int[]"},
    {"intsAsObjects", "GetObjectArrayElement: expected an array of references, but got int[]"},
    {"criticalObjects", "GetPrimitiveArrayCritical: expected an array of primitives"},
    {"objectAsString", "GetStringLength: expected a string, but got Misuser"},
    {"throwObject", "Throw: expected a Throwable, but got Misuser"},
    {"throwClass", "ThrowNew: expected a Throwable, but got Misuser"},
    {"badName", "FindClass: a name or descriptor is not modified UTF-8"},
    {"overrun", "ReleaseIntArrayElements: memory after the buffer was overwritten"},
    {"underrun", "ReleaseIntArrayElements: memory before the buffer was overwritten"},
    {"foreignBuffer", "ReleaseStringUTFChars: the buffer was not given out"},
    {"releasedTwice", "ReleaseIntArrayElements: the buffer was not given out, or is released"},
    {"otherArray", "ReleaseIntArrayElements: the buffer was given out for another object"},
    {"otherRelease", "ReleaseStringCritical: the buffer was given out by another kind"},
    {"releaseMode", "ReleaseIntArrayElements: the mode is not 0, JNI_COMMIT or JNI_ABORT"},
};

TEST(JniChecks, WarnOnceWithTheStackAndGoOn) {
  Words cases;
  std::string expected;
  for (const auto& [name, report] : kWarnings) {
    cases.emplace_back(name);
    expected += fmt::format(
        "case {}\nWARNING in native method: {}\n"
        "\tat Misuser.run(Native Method)\n\tat Misuser.main(Misuser.java:19)\n",
        name, report);
  }
  const Outcome outcome = checked(misuser(cases));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, expected) << outcome;
}

TEST(JniChecks, AbortAtWhatWouldCorruptTheVm) {
  if (isEmulated()) GTEST_SKIP() << "nothing here depends on the CPU";
  for (const auto& [name, report] : kErrors) {
    const Outcome outcome = checked(misuser({name, name}));  // one case keeps a reference
    EXPECT_EQ(outcome.status, 128 + SIGABRT) << outcome;
    EXPECT_THAT(outcome.output,
                HasSubstr(fmt::format("\nFATAL ERROR in native method: {}", report)))
        << outcome;
  }
}

TEST(JniChecks, AreOffWithoutTheOption) {
  const Words program = misuser({"uncheckedException"});
  EXPECT_EQ(run(javaCommand(Machine::kBreve, program)).output, "case uncheckedException\n");
  EXPECT_THAT(run(javaCommand(Machine::kBreve, Words{"-XX:+CheckJNICalls"} + program)).output,
              StartsWith("case uncheckedException\nWARNING in native method: "));
}

TEST(JniChecks, PassRightUses) {
  const Outcome outcome =
      checked(Words{"-XX:+StressGC"} +
              misuser({"endsAfterCall", "rightCleanUp", "rightReleases", "rightReferences"}));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(splitLines(outcome.output).size(), 4) << outcome;
}

TEST(JniChecks, PassTheJdksOwnCode) {
  if (isEmulated()) GTEST_SKIP() << "an emulated program cannot start another";
  std::vector<TestJdk> jdks = laterJdks();
  jdks.emplace_back();
  for (const TestJdk& jdk : jdks) {
    const Outcome outcome = checked({"-cp", classesOf("system"), "NativeLibraries"}, jdk);
    EXPECT_EQ(outcome.output, "javac: 0\n") << outcome;
  }
}

}  // namespace
}  // namespace breve::test
