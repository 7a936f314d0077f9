#include "runtime/jvmti/life_cycle.h"

#include "runtime/jvmti/code_events.h"
#include "runtime/jvmti/posting.h"
#include "vm/model/thread_events.h"

namespace breve::runtime::jvmti {
namespace {

constinit std::atomic<bool> haveModulesStarted = false;

void postStart(Thread& thread, bool isEarly) {
  post(thread, JVMTI_EVENT_VM_START, [&](const Posting& to) {
    if (to.env().can(Can::kStartEarly) == isEarly) to.call(to.callbacks().VMStart, to.jni());
  });
}

bool hasAgents() {
  bool found = false;
  forEachEnv([&](const Env& /*env*/) { found = true; });
  return found;
}

}  // namespace

void beginPrimordialPhase() { phase = JVMTI_PHASE_PRIMORDIAL; }

void beginEarlyStart(Thread& thread) {
  phase = JVMTI_PHASE_START;
  postStart(thread, true);
}

void beginStart(Thread& thread) {
  haveModulesStarted = true;
  postStart(thread, false);
}

void beginLivePhase(Thread& thread) {
  phase = JVMTI_PHASE_LIVE;
  if (!hasAgents()) return;
  followAgents(&thread);
  forEachEnv([&](Env& env) { postStubs(thread, env); });
  post(thread, JVMTI_EVENT_VM_INIT,
       [](const Posting& to) { to.callOnThread(to.callbacks().VMInit); });
  announce(thread, ThreadStarted{});
}

void endLivePhase(Thread& thread) {
  static constinit std::atomic<bool> hasEnded = false;
  if (phase != JVMTI_PHASE_LIVE || hasEnded.exchange(true)) return;
  if (hasAgents()) postFreedObjects(thread);
  post(thread, JVMTI_EVENT_VM_DEATH,
       [](const Posting& to) { to.call(to.callbacks().VMDeath, to.jni()); });
  phase = JVMTI_PHASE_DEAD;
}

bool hasStartedFor(const Env& env) {
  return phase == JVMTI_PHASE_LIVE ||
         (phase == JVMTI_PHASE_START && (haveModulesStarted || env.can(Can::kStartEarly)));
}

void requestDataDump(Thread& thread) {
  if (phase != JVMTI_PHASE_LIVE) return;
  post(thread, JVMTI_EVENT_DATA_DUMP_REQUEST,
       [](const Posting& to) { to.call(to.callbacks().DataDumpRequest); });
}

}  // namespace breve::runtime::jvmti
