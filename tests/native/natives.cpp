// The native methods of tests/java/platform/NativeCode.java.
#include <jni.h>

#include <algorithm>
#include <array>
#include <string>
#include <thread>

namespace {

JavaVM* vm = nullptr;

// More arguments of each kind than either CPU passes in registers.
jdouble mix(JNIEnv* native, jclass /*self*/, jbyte a, jfloat b, jchar c, jdouble d, jshort e,
            jlong f, jboolean g, jintArray h, jint i, jfloat j, jdouble k, jfloat l, jdouble m,
            jfloat n, jdouble o, jfloat p) {
  const jlong whole = a + c + e + f + g + native->GetArrayLength(h) + i;
  return static_cast<jdouble>(whole) + b + d + j + k + l + m + n + o + p;
}

// Far more arguments than registers. It deletes its references, as it may, and leaves the upper
// bits of its result set: Java declares that as a byte.
template <typename... Digits>
jlong checkDigits(JNIEnv* native, jclass self, jobject absent, jstring text, Digits... digits) {
  jint expected = 0;
  const bool areInOrder = ((digits == expected++) && ...);
  const bool isRight = areInOrder && absent == nullptr && native->GetStringLength(text) == 2;
  native->DeleteLocalRef(text);
  native->DeleteLocalRef(self);
  return isRight ? 0x1234'56fe : 0;
}

jstring shout(JNIEnv* native, jclass /*self*/, jstring text) {
  const char* letters = native->GetStringUTFChars(text, nullptr);
  const std::string louder = std::string(letters) + "!";
  native->ReleaseStringUTFChars(text, letters);
  return native->NewStringUTF(louder.c_str());
}

// One step by each kind of access to the elements.
void reverseAndRotate(JNIEnv* native, jclass /*self*/, jintArray array) {
  const jsize length = native->GetArrayLength(array);
  auto* pinned = static_cast<jint*>(native->GetPrimitiveArrayCritical(array, nullptr));
  std::reverse(pinned, pinned + length);
  native->ReleasePrimitiveArrayCritical(array, pinned, 0);
  jint* elements = native->GetIntArrayElements(array, nullptr);
  std::rotate(elements, elements + 1, elements + length);
  native->ReleaseIntArrayElements(array, elements, 0);
}

// Each kind of reference must follow its object through a collection.
jboolean survivesCollection(JNIEnv* native, jclass self, jobject object) {
  jobject global = native->NewGlobalRef(object);
  jweak weak = native->NewWeakGlobalRef(object);
  native->PushLocalFrame(2);
  jweak doomed = native->NewWeakGlobalRef(native->AllocObject(self));
  jobject local = native->PopLocalFrame(native->NewLocalRef(object));
  native->CallStaticVoidMethod(self, native->GetStaticMethodID(self, "collect", "()V"));
  const std::array results{native->IsSameObject(global, object), native->IsSameObject(weak, local),
                           native->IsSameObject(doomed, nullptr)};
  native->DeleteGlobalRef(global);
  native->DeleteWeakGlobalRef(weak);
  native->DeleteWeakGlobalRef(doomed);
  return std::ranges::min(results);
}

// Passes on what `task` throws as the message of another exception.
void translateFailure(JNIEnv* native, jclass /*self*/, jobject task) {
  native->CallVoidMethod(task, native->GetMethodID(native->GetObjectClass(task), "run", "()V"));
  jthrowable thrown = native->ExceptionOccurred();
  if (thrown == nullptr) return;
  native->ExceptionClear();
  jmethodID describe =
      native->GetMethodID(native->GetObjectClass(thrown), "toString", "()Ljava/lang/String;");
  auto* text = static_cast<jstring>(native->CallObjectMethod(thrown, describe));
  const char* letters = native->GetStringUTFChars(text, nullptr);
  native->ThrowNew(native->FindClass("java/lang/IllegalStateException"), letters);
  native->ReleaseStringUTFChars(text, letters);
}

void runOnNativeThread(JNIEnv* native, jclass self, jobject task) {
  jobject shared = native->NewGlobalRef(task);
  std::thread([&] {
    std::string name = "native";
    JavaVMAttachArgs arguments{JNI_VERSION_10, name.data(), nullptr};
    JNIEnv* own = nullptr;
    vm->AttachCurrentThread(reinterpret_cast<void**>(&own), &arguments);
    translateFailure(own, self, shared);
    vm->DetachCurrentThread();
  }).join();
  native->DeleteGlobalRef(shared);
}

template <typename Function>
JNINativeMethod method(const char* name, const char* descriptor, Function* code) {
  return {const_cast<char*>(name), const_cast<char*>(descriptor), reinterpret_cast<void*>(code)};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" JNIEXPORT jlong Java_NativeCode_add_1to__J(JNIEnv* native, jobject self, jlong amount) {
  jfieldID total = native->GetFieldID(native->GetObjectClass(self), "total", "J");
  native->MonitorEnter(self);
  const jlong sum = native->GetLongField(self, total) + amount;
  native->SetLongField(self, total, sum);
  native->MonitorExit(self);
  return sum;
}

extern "C" JNIEXPORT void Java_NativeCode_fill(JNIEnv* native, jclass /*type*/, jobject record,
                                               jint size) {
  native->SetIntField(record, native->GetFieldID(native->GetObjectClass(record), "size", "I"),
                      size);
}
// NOLINTEND(readability-identifier-naming)

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* loading, void* /*reserved*/) {
  vm = loading;
  JNIEnv* native = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&native), JNI_VERSION_10);
  const std::array methods{
      method("mix", "(BFCDSJZ[IIFDFDFDF)D", mix),
      method("shout", "(Ljava/lang/String;)Ljava/lang/String;", shout),
      method("reverseAndRotate", "([I)V", reverseAndRotate),
      method("checkDigits", "(Ljava/lang/Object;Ljava/lang/String;IJIJIJIJIJIJIJ)B",
             checkDigits<jint, jlong, jint, jlong, jint, jlong, jint, jlong, jint, jlong, jint,
                         jlong, jint, jlong>),
      method("survivesCollection", "(Ljava/lang/Object;)Z", survivesCollection),
      method("translateFailure", "(Ljava/lang/Runnable;)V", translateFailure),
      method("runOnNativeThread", "(Ljava/lang/Runnable;)V", runOnNativeThread)};
  native->RegisterNatives(native->FindClass("NativeCode"), methods.data(), methods.size());
  return JNI_VERSION_10;
}
