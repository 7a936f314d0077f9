// Wrong uses of JNI, and some right ones that resemble them, for the tests of -Xcheck:jni.
#include <jni.h>

#include <map>
#include <string>
#include <thread>
#include <tuple>

namespace {

// The arguments of Misuser.run, and its members.
JNIEnv* jni = nullptr;
jclass type = nullptr;
jstring name = nullptr;
jobject self = nullptr;
jintArray ints = nullptr;
jobjectArray objects = nullptr;
jobject result = nullptr;

jfieldID numberField() { return jni->GetFieldID(type, "number", "I"); }
jfieldID countField() { return jni->GetStaticFieldID(type, "count", "I"); }
jmethodID getMethod() { return jni->GetMethodID(type, "get", "()I"); }
jmethodID failMethod() { return jni->GetStaticMethodID(type, "fail", "()V"); }
jmethodID takesMethod() { return jni->GetStaticMethodID(type, "takes", "(JDLjava/lang/Object;)V"); }

template <typename T>
T as(jobject object) {
  return static_cast<T>(object);
}

jobject deletedLocal() {
  jobject local = jni->NewLocalRef(self);
  jni->DeleteLocalRef(local);
  return local;
}

void expect(bool holds) {
  if (!holds) jni->FatalError("a right use went wrong");
}

void makeLocals(int count) {
  while (count-- > 0) jni->NewLocalRef(self);
}

void onAttachedThread(void (*body)(JNIEnv* own)) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  std::thread([&] {
    JNIEnv* own = nullptr;
    vm->AttachCurrentThread(reinterpret_cast<void**>(&own), nullptr);
    body(own);
    vm->DetachCurrentThread();
  }).join();
}

void cleanUpWhileThrowing() {
  jint* elements = jni->GetIntArrayElements(ints, nullptr);
  jobject global = jni->NewGlobalRef(self);
  jni->CallStaticVoidMethod(type, failMethod());
  jni->ReleaseIntArrayElements(ints, elements, JNI_ABORT);
  jni->DeleteGlobalRef(global);
  expect(jni->ExceptionCheck() == JNI_TRUE);
  jni->ExceptionClear();
}

void useEveryReleaseMode() {
  const auto first = [] {
    jint value = 0;
    jni->GetIntArrayRegion(ints, 0, 1, &value);
    return value;
  };
  jint* elements = jni->GetIntArrayElements(ints, nullptr);
  elements[0] = 5;
  jni->ReleaseIntArrayElements(ints, elements, JNI_COMMIT);
  elements[0] = 6;
  jni->ReleaseIntArrayElements(ints, elements, JNI_ABORT);
  expect(first() == 5);
  elements = static_cast<jint*>(jni->GetPrimitiveArrayCritical(ints, nullptr));
  const jchar* letters = jni->GetStringCritical(name, nullptr);
  elements[0] = letters[0];
  jni->ReleaseStringCritical(name, letters);
  jni->ReleasePrimitiveArrayCritical(ints, elements, 0);
  expect(first() == 'r');
}

void useManyReferences() {
  jni->EnsureLocalCapacity(200);
  makeLocals(200);
  jni->PushLocalFrame(100);
  makeLocals(100);
  jobject survivor = jni->PopLocalFrame(self);
  for (int i = 0; i < 3000; ++i) {
    deletedLocal();
    jweak weak = jni->NewWeakGlobalRef(survivor);
    expect(jni->IsSameObject(weak, self) == JNI_TRUE);
    jni->DeleteWeakGlobalRef(weak);
  }
}

void writeElement(int index) {
  jint* elements = jni->GetIntArrayElements(ints, nullptr);
  elements[index] = 0;
  jni->ReleaseIntArrayElements(ints, elements, 0);
}

// Tests know these by name.
const std::map<std::string, void (*)()> kCases = {
    {"rightCleanUp", cleanUpWhileThrowing},
    {"rightReleases", useEveryReleaseMode},
    {"rightReferences", useManyReferences},
    {"endsAfterCall", [] { jni->CallIntMethod(self, getMethod()); }},

    {"pendingException",
     [] {
       jni->CallStaticVoidMethod(type, failMethod());
       jni->GetArrayLength(ints);
       jni->ExceptionClear();
     }},
    {"uncheckedException",
     [] {
       jni->CallIntMethod(self, getMethod());
       jni->GetArrayLength(ints);
     }},
    {"callInCritical",
     [] {
       void* elements = jni->GetPrimitiveArrayCritical(ints, nullptr);
       jni->GetArrayLength(ints);
       jni->ReleasePrimitiveArrayCritical(ints, elements, 0);
     }},
    {"returnInCritical", [] { jni->GetStringCritical(name, nullptr); }},
    {"descriptorAsName", [] { jni->FindClass("Ljava/lang/String;"); }},
    {"badText", [] { jni->NewStringUTF("\xf0\x9f\x98\x80"); }},
    {"manyLocals", [] { makeLocals(100); }},

    {"detachedThread", [] { std::thread([] { jni->GetVersion(); }).join(); }},
    {"otherThread", [] { onAttachedThread([](JNIEnv* /*own*/) { jni->FindClass("Misuser"); }); }},
    {"foreignLocal", [] { onAttachedThread([](JNIEnv* own) { own->GetObjectClass(self); }); }},
    {"deletedLocal", [] { jni->GetObjectClass(deletedLocal()); }},
    {"keptLocal",
     [] {
       static jobject kept = (makeLocals(5), jni->NewLocalRef(self));
       jni->GetObjectClass(kept);
     }},
    {"deletedGlobal",
     [] {
       jobject global = jni->NewGlobalRef(self);
       jni->DeleteGlobalRef(global);
       jni->NewGlobalRef(self);
       jni->GetObjectClass(global);
     }},
    {"deletedWeak",
     [] {
       jweak weak = jni->NewWeakGlobalRef(self);
       jni->DeleteWeakGlobalRef(weak);
       jni->NewLocalRef(weak);
     }},
    {"deletedArgument",
     [] { jni->CallStaticVoidMethod(type, takesMethod(), jlong{1}, 2.0, deletedLocal()); }},
    {"deletedResult", [] { result = deletedLocal(); }},
    {"localAsGlobal", [] { jni->DeleteGlobalRef(self); }},
    {"globalAsLocal", [] { jni->DeleteLocalRef(jni->NewGlobalRef(self)); }},
    {"globalAsWeak", [] { jni->DeleteWeakGlobalRef(jni->NewGlobalRef(self)); }},
    {"nullClass", [] { jni->GetMethodID(nullptr, "get", "()I"); }},
    {"objectAsClass", [] { jni->GetMethodID(as<jclass>(self), "get", "()I"); }},
    {"fieldType", [] { jni->GetLongField(self, numberField()); }},
    {"fieldClass", [] { jni->GetIntField(name, numberField()); }},
    {"fieldOfNull", [] { jni->GetIntField(nullptr, numberField()); }},
    {"staticField", [] { jni->SetIntField(self, countField(), 1); }},
    {"instanceField", [] { jni->GetStaticIntField(type, numberField()); }},
    {"methodClass", [] { jni->CallIntMethod(name, getMethod()); }},
    {"staticMethod", [] { jni->CallVoidMethod(self, failMethod()); }},
    {"instanceMethod", [] { jni->CallStaticIntMethod(type, getMethod()); }},
    {"methodAsConstructor", [] { jni->NewObject(type, getMethod()); }},
    {"objectAsArray", [] { jni->GetArrayLength(as<jarray>(self)); }},
    {"elementType", [] { jni->GetFloatArrayElements(as<jfloatArray>(ints), nullptr); }},
    {"intsAsObjects", [] { jni->GetObjectArrayElement(as<jobjectArray>(ints), 0); }},
    {"criticalObjects", [] { jni->GetPrimitiveArrayCritical(objects, nullptr); }},
    {"objectAsString", [] { jni->GetStringLength(as<jstring>(self)); }},
    {"throwObject", [] { jni->Throw(as<jthrowable>(self)); }},
    {"throwClass", [] { jni->ThrowNew(type, "message"); }},
    {"badName", [] { jni->FindClass("\xff"); }},
    {"overrun", [] { writeElement(3); }},
    {"underrun", [] { writeElement(-1); }},
    {"foreignBuffer", [] { jni->ReleaseStringUTFChars(name, "text"); }},
    {"releasedTwice",
     [] {
       jint* elements = jni->GetIntArrayElements(ints, nullptr);
       jni->ReleaseIntArrayElements(ints, elements, 0);
       jni->ReleaseIntArrayElements(ints, elements, 0);
     }},
    {"otherArray",
     [] {
       jni->ReleaseIntArrayElements(jni->NewIntArray(3), jni->GetIntArrayElements(ints, nullptr),
                                    0);
     }},
    {"otherRelease", [] { jni->ReleaseStringCritical(name, jni->GetStringChars(name, nullptr)); }},
    {"releaseMode",
     [] { jni->ReleaseIntArrayElements(ints, jni->GetIntArrayElements(ints, nullptr), 7); }},
};

}  // namespace

extern "C" JNIEXPORT jobject Java_Misuser_run(JNIEnv* native, jclass misuser, jstring wanted,
                                              jobject instance, jintArray someInts,
                                              jobjectArray someObjects) {
  std::tie(jni, type, name, self, ints, objects) =
      std::tuple(native, misuser, wanted, instance, someInts, someObjects);
  const char* letters = jni->GetStringUTFChars(name, nullptr);
  const auto run = kCases.at(letters);
  jni->ReleaseStringUTFChars(name, letters);
  run();
  return result;
}
