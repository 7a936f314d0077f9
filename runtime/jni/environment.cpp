#include "runtime/jni/environment.h"

#include <pthread.h>

#include <algorithm>

#include "runtime/jni/checks/checked_functions.h"
#include "runtime/jni/function_table.h"
#include "runtime/process/configuration.h"
#include "vm/base/no_safepoint.h"
#include "vm/base/system_calls.h"

namespace breve::runtime {
namespace {

// An Environment belongs to its OS thread. Libraries often detach a thread from a destructor of
// their own, so one that is still attached is kept for the next round of destructors.
pthread_key_t ownerKey() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto release = [](void* environment) {
      if (Thread::current() != nullptr) {
        mustSucceed(pthread_setspecific(ownerKey(), environment), "pthread_setspecific");
      } else {
        delete static_cast<Environment*>(environment);
      }
    };
    mustSucceed(pthread_key_create(&made, release), "pthread_key_create");
    return made;
  }();
  return key;
}

}  // namespace

FunctionTable& jniFunctions() {
  static FunctionTable functions = [] {
    FunctionTable table{};
    addArrayFunctions(table);
    addCallFunctions(table);
    addClassFunctions(table);
    addExceptionFunctions(table);
    addFieldFunctions(table);
    addObjectFunctions(table);
    addStringFunctions(table);
    if (configuration().options.checksJni) addChecks(table);
    return table;
  }();
  return functions;
}

Environment& Environment::create(Thread& thread) {
  auto* environment = static_cast<Environment*>(pthread_getspecific(ownerKey()));
  if (environment == nullptr) {
    environment = new Environment;
    environment->functions = &jniFunctions();
    mustSucceed(pthread_setspecific(ownerKey(), environment), "pthread_setspecific");
  }
  environment->thread_ = &thread;
  environment->frames_ = {{0, Opener::kCall}};
  environment->callLacksFrame_ = false;
  thread.nativeEnvironment = environment;
  return *environment;
}

jobject Environment::newLocal(Object* object) {
  thread_->assertRunning();
  const NoSafepoint noSafepoint;
  if (object == nullptr) return nullptr;
  openCallFrame();
  Object** place = deletedPlace();
  if (place == nullptr) place = &thread_->localReferences.emplace_back();
  *place = object;
  return referenceOf(Handle(place));
}

void Environment::deleteLocal(jobject reference) {
  thread_->assertRunning();
  const NoSafepoint noSafepoint;
  if (reference == nullptr) return;
  *reinterpret_cast<Object**>(reference) = nullptr;
  if (!callLacksFrame_) ++frames_.back().deleted;
}

// Searches only while half the frame is deleted, which makes the cost constant on average.
Object** Environment::deletedPlace() {
  LocalFrame& frame = frames_.back();
  if (frame.deleted == 0) return nullptr;
  const size_t size = thread_->localReferences.size() - frame.base;
  if (2 * frame.deleted < size) return nullptr;
  for (size_t tried = 0; tried < size; ++tried) {
    frame.reuseAt = (frame.reuseAt + 1) % size;
    Object*& place = thread_->localReferences[frame.base + frame.reuseAt];
    if (place == nullptr) {
      --frame.deleted;
      return &place;
    }
  }
  frame.deleted = 0;  // those were of older frames
  return nullptr;
}

void Environment::pushFrame(Opener opener) {
  thread_->assertRunning();
  const NoSafepoint noSafepoint;
  frames_.push_back({thread_->localReferences.size(), opener});
}

void Environment::popFrame() {
  thread_->assertRunning();
  const NoSafepoint noSafepoint;
  thread_->localReferences.resize(frames_.back().base);
  frames_.pop_back();
}

void Environment::pushNativeCodeFrame() {
  openCallFrame();
  pushFrame(Opener::kNativeCode);
}

void Environment::popNativeCodeFrame() {
  if (!callLacksFrame_ && frames_.back().opener == Opener::kNativeCode) popFrame();
}

Environment::FrameNotes& Environment::notesOfNewestFrame() {
  openCallFrame();
  return frames_.back().notes;
}

Environment::FrameNotes& Environment::notesOfCall() {
  openCallFrame();
  return std::ranges::find(frames_.rbegin(), frames_.rend(), Opener::kCall, &LocalFrame::opener)
      ->notes;
}

void Environment::popCallFrame() {
  while (frames_.back().opener == Opener::kNativeCode) popFrame();
  popFrame();
}

}  // namespace breve::runtime
