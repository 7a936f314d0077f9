// Calling agents back.
#pragma once

#include "runtime/jni/environment.h"
#include "runtime/jvmti/event_control.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime::jvmti {

// One call of one callback. Its local references last as long as it does.
class Posting {
 public:
  Posting(Thread& thread, Env& env) : thread_(thread), env_(env), call_(thread) {}

  Env& env() const { return env_; }
  const Callbacks& callbacks() const { return env_.callbacks; }
  JNIEnv* jni() const { return call_.environment(); }
  jobject local(Object* object) const { return call_.environment()->newLocal(object); }
  jobject local(Handle object) const { return local(object.get()); }
  jclass local(const Class& type) const { return static_cast<jclass>(local(type.mirror.get())); }
  jthread thread() const { return local(thread_.currentThread); }

  // An exception that the agent leaves pending is dropped.
  template <typename Callback, typename... Arguments>
  void call(Callback callback, Arguments... arguments) const {
    if (callback == nullptr) return;
    {
      const LibraryNativesRegion region(thread_);
      callback(&env_, arguments...);
    }
    thread_.pendingException = nullptr;
  }

  // For the callbacks that start with the JNI environment and the thread.
  template <typename Callback, typename... Arguments>
  void callOnThread(Callback callback, Arguments... arguments) const {
    call(callback, jni(), thread(), arguments...);
  }

 private:
  Thread& thread_;
  Env& env_;
  NativeCall call_;
};

// Has `send` call each agent that hears of the event.
template <typename Send>
void post(Thread& thread, jvmtiEvent event, Send send) {
  if (!isActive(event)) return;
  forEachEnv([&](Env& env) {
    if (hears(env, event, thread)) send(Posting(thread, env));
  });
}

}  // namespace breve::runtime::jvmti
