// A program that embeds the VM with all of JNI's hooks, and calls one of Embedded's static methods:
//   embedder METHOD [VM OPTION...]
#include <jni.h>
#include <unistd.h>

#include <barrier>
#include <cstdio>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr int kAbortedStatus = 77;

jint onPrint(FILE* /*output*/, const char* format, va_list values) {
  std::printf("printed: ");
  return std::vprintf(format, values);
}

void onExit(jint status) { std::printf("exit %d\n", status); }

void onAbort() { _exit(kAbortedStatus); }

template <typename Function>
JavaVMOption hook(const char* name, Function* function) {
  return {const_cast<char*>(name), reinterpret_cast<void*>(function)};
}

// A daemon that is in native code at the end stays attached, as a debugger's agent expects.
int destroyBesideDaemon(JavaVM& vm) {
  std::barrier steps(2);
  void* environment = nullptr;
  jint answer = JNI_ERR;
  std::thread daemon([&] {
    vm.AttachCurrentThreadAsDaemon(&environment, nullptr);
    steps.arrive_and_wait();
    steps.arrive_and_wait();
    answer = vm.GetEnv(&environment, JNI_VERSION_10);
  });
  steps.arrive_and_wait();
  const jint status = vm.DestroyJavaVM();
  steps.arrive_and_wait();
  daemon.join();
  return status == JNI_OK && answer == JNI_OK &&
                 vm.GetEnv(&environment, JNI_VERSION_10) == JNI_EDETACHED
             ? 0
             : 1;
}

}  // namespace

int main(int count, char** words) {
  std::vector options{hook("vfprintf", onPrint), hook("exit", onExit), hook("abort", onAbort)};
  for (char* word : std::span(words, count).subspan(2)) options.push_back({word, nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(),
                           JNI_FALSE};
  JavaVM* vm = nullptr;
  JNIEnv* native = nullptr;
  if (JNI_CreateJavaVM(&vm, reinterpret_cast<void**>(&native), &arguments) != JNI_OK) return 1;
  if (std::string_view(words[1]) == "fatal") native->FatalError("as asked");
  jclass embedded = native->FindClass("Embedded");
  native->CallStaticVoidMethod(embedded, native->GetStaticMethodID(embedded, words[1], "()V"));
  return std::string_view(words[1]) == "finish" ? destroyBesideDaemon(*vm) : vm->DestroyJavaVM();
}
