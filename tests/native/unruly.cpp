// A library that is hard to load: it changes the floating-point mode as it starts, and imports
// functions that no VM has, as an update of the JDK might.
#include <jni.h>

#include <cfenv>

namespace {

[[gnu::constructor]] void roundUpward() { std::fesetround(FE_UPWARD); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" {

void JVM_FirstNovelty();
void JVM_SecondNovelty();

JNIEXPORT jint JNI_OnLoad(JavaVM* /*vm*/, void* /*reserved*/) {
  std::fesetround(FE_DOWNWARD);
  return JNI_VERSION_10;
}

JNIEXPORT void Java_Neighbour_callNovelty(JNIEnv* /*native*/, jclass /*self*/, jboolean first) {
  first == JNI_FALSE ? JVM_SecondNovelty() : JVM_FirstNovelty();
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
