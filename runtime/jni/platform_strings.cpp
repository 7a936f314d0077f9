#include "runtime/jni/platform_strings.h"

#include "runtime/jni/environment.h"
#include "runtime/jni/jdk_library.h"

namespace breve::runtime {

Object* newPlatformString(Thread& thread, const std::string& text) {
  static const auto decode =
      JdkLibrary::java().require<jstring(JNIEnv*, const char*)>("JNU_NewStringPlatform");
  const NativeCall call(thread);
  return objectOf(call.run([&] { return decode(call.environment(), text.c_str()); }));
}

std::string toPlatformText(Thread& thread, Handle string) {
  static const auto encode = JdkLibrary::java().require<const char*(JNIEnv*, jobject, jboolean*)>(
      "JNU_GetStringPlatformChars");
  static const auto release = JdkLibrary::java().require<void(JNIEnv*, jobject, const char*)>(
      "JNU_ReleaseStringPlatformChars");
  const NativeCall call(thread);
  jobject local = call.environment()->newLocal(string.get());
  return call.run([&] {
    const char* encoded = encode(call.environment(), local, nullptr);
    if (encoded == nullptr) return std::string();  // it has thrown
    std::string text = encoded;
    release(call.environment(), local, encoded);
    return text;
  });
}

}  // namespace breve::runtime
