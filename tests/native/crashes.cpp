// The native methods of tests/system/programs/Crasher.java and tests/tools/programs/Unruly.java.
#include <jni.h>

#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" JNIEXPORT jint Java_Crasher_descend(JNIEnv* native, jclass type, jint depth) {
  const volatile jint kept = depth;
  return depth < 0 ? 0 : Java_Crasher_descend(native, type, depth + 1) ^ kept;
}

extern "C" JNIEXPORT void Java_Crasher_jump(JNIEnv* /*native*/, jclass /*type*/, jlong address) {
  reinterpret_cast<void (*)()>(address)();
}

extern "C" JNIEXPORT void Java_Unruly_exit(JNIEnv* /*native*/, jclass /*type*/, jint status) {
  std::exit(status);
}
// NOLINTEND(readability-identifier-naming)
