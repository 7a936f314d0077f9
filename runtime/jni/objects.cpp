// JNI: local and global references, and what applies to any object.
#include "runtime/jni/function_table.h"
#include "vm/concurrency/monitor.h"
#include "vm/heap/global_roots.h"
#include "vm/library/thread_names.h"

namespace breve::runtime {
namespace {

Object* newLocal(Thread& /*thread*/, Handle object) { return object.get(); }

void deleteLocal(Thread& thread, jobject reference) {
  Environment::of(thread).deleteLocal(reference);
}

// Frames grow as needed, so no capacity is set aside.
jint ensureCapacity(JNIEnv* /*native*/, jint capacity) { return capacity < 0 ? JNI_ERR : JNI_OK; }

jint pushFrame(Thread& thread, jint capacity) {
  if (capacity < 0) return JNI_ERR;
  Environment::of(thread).pushNativeCodeFrame();
  return JNI_OK;
}

Object* popFrame(Thread& thread, Handle result) {
  Object* survivor = result.get();
  Environment::of(thread).popNativeCodeFrame();
  return survivor;
}

template <Strength kStrength>
jobject newGlobal(Thread& /*thread*/, Handle object) {
  return object ? referenceOf(newGlobalRoot(object.get(), kStrength)) : nullptr;
}

void deleteGlobal(Thread& /*thread*/, Handle root) {
  if (root.place() != nullptr) freeGlobalRoot(root);
}

jobjectRefType referenceType(Thread& /*thread*/, Handle reference) {
  if (reference.place() == nullptr) return JNIInvalidRefType;
  const std::optional<Strength> strength = globalRootStrength(reference);
  if (!strength) return JNILocalRefType;
  return strength == Strength::kStrong ? JNIGlobalRefType : JNIWeakGlobalRefType;
}

bool isSame(Thread& /*thread*/, Handle first, Handle second) { return first.get() == second.get(); }

Class* classOf(Thread& thread, Handle object) { return nonNull(thread, object)->type; }

bool isInstance(Thread& /*thread*/, Handle object, Class& type) {
  return !object || object->type->isSubtypeOf(type);
}

void lock(Thread& thread, Handle object) {
  const Rooted strong(thread, nonNull(thread, object));  // the reference may be weak
  enterMonitor(thread, strong);
}

void unlock(Thread& thread, Handle object) { exitMonitor(thread, nonNull(thread, object)); }

bool isVirtualThread(Thread& /*thread*/, Handle object) {
  return library::virtualThread.isInstance(object.get());
}

}  // namespace

void addObjectFunctions(FunctionTable& table) {
  expose<newLocal>(table.NewLocalRef);
  expose<deleteLocal>(table.DeleteLocalRef);
  table.EnsureLocalCapacity = ensureCapacity;
  expose<pushFrame>(table.PushLocalFrame);
  expose<popFrame>(table.PopLocalFrame);
  expose<newGlobal<Strength::kStrong>>(table.NewGlobalRef);
  expose<newGlobal<Strength::kWeak>>(table.NewWeakGlobalRef);
  expose<deleteGlobal>(table.DeleteGlobalRef);
  expose<deleteGlobal>(table.DeleteWeakGlobalRef);
  expose<referenceType>(table.GetObjectRefType);
  expose<isSame>(table.IsSameObject);
  expose<classOf>(table.GetObjectClass);
  expose<isInstance>(table.IsInstanceOf);
  expose<lock>(table.MonitorEnter);
  expose<unlock>(table.MonitorExit);
  expose<isVirtualThread>(table.isVirtualThread);
  table.GetVersion = [](JNIEnv* /*native*/) { return library::release.jniVersion; };
  table.GetJavaVM = [](JNIEnv* /*native*/, JavaVM** result) {
    *result = javaVm();
    return JNI_OK;
  };
}

}  // namespace breve::runtime
