// The native methods of tests/system/programs/Crasher.java.
#include <jni.h>

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" JNIEXPORT jint Java_Crasher_descend(JNIEnv* native, jclass type, jint depth) {
  const volatile jint kept = depth;
  return depth < 0 ? 0 : Java_Crasher_descend(native, type, depth + 1) ^ kept;
}

extern "C" JNIEXPORT void Java_Crasher_jump(JNIEnv* /*native*/, jclass /*type*/, jlong address) {
  reinterpret_cast<void (*)()>(address)();
}
// NOLINTEND(readability-identifier-naming)
