#include "bench/java_base.h"

#include <jni.h>

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "vm/base/fatal.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/methods/method_body.h"
#include "vm/threads/thread.h"

namespace breve::bench {
namespace {

JNIEnv& startVm() {
  setenv("JAVA_HOME", BREVE_BENCH_JDK, 1);
  std::array<std::string, 3> words = {"-Djava.home=" BREVE_BENCH_JDK, "-XX:TopTier=template",
                                      "-Djava.class.path=" BREVE_BENCH_CLASSES};
  std::vector<JavaVMOption> options;
  options.reserve(words.size());
  for (std::string& word : words) options.push_back({.optionString = word.data()});
  JavaVMInitArgs arguments{.version = JNI_VERSION_10,
                           .nOptions = static_cast<jint>(options.size()),
                           .options = options.data()};
  JavaVM* machine = nullptr;
  void* environment = nullptr;
  if (JNI_CreateJavaVM(&machine, &environment, &arguments) != JNI_OK) fatal("the VM did not start");
  return *static_cast<JNIEnv*>(environment);
}

void loadJavaBase(JNIEnv& java) {
  if (jclass loader = java.FindClass("JavaBase")) {
    java.CallStaticVoidMethod(loader, java.GetStaticMethodID(loader, "load", "()V"));
  }
  if (java.ExceptionCheck() == JNI_FALSE) return;
  java.ExceptionDescribe();
  fatal("java.base did not load");
}

std::vector<Method*> gatherMethods() {
  loadJavaBase(startVm());
  Thread& thread = *Thread::current();
  thread.leaveSafeRegion();
  std::vector<Class*> classes;
  forEachClass([&](Class& type) {
    if (type.loader->isBoot() && !type.isHidden) classes.push_back(&type);
  });
  std::vector<Method*> methods;
  for (Class* type : classes) {
    link(thread, *type);
    for (Method& method : type->methods) {
      if (method.kind != MethodKind::kBytecode) continue;
      bodyOf(method);
      methods.push_back(&method);
    }
  }
  return methods;
}

}  // namespace

std::span<Method* const> javaBaseMethods() {
  static const std::vector<Method*> kMethods = gatherMethods();
  return kMethods;
}

}  // namespace breve::bench
