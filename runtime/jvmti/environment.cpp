#include "runtime/jvmti/environment.h"

#include "runtime/jvmti/function_table.h"
#include "vm/library/core_names.h"

namespace breve::runtime::jvmti {
namespace {

constinit std::atomic<Env*> firstEnv = nullptr;

// Profilers replace some of its entries.
const FunctionTable& functionTable() {
  static FunctionTable functions = [] {
    FunctionTable table{};
    addClassFunctions(table);
    addEventFunctions(table);
    addFrameFunctions(table);
    addGeneralFunctions(table);
    addHeapFunctions(table);
    addMemberFunctions(table);
    addModuleFunctions(table);
    addMonitorFunctions(table);
    addRawMonitorFunctions(table);
    addSuspensionFunctions(table);
    addThreadFunctions(table);
    addTransformationFunctions(table);
    addWatchFunctions(table);
    return table;
  }();
  return functions;
}

}  // namespace

Env& Env::create() {
  auto* made = new Env;
  made->functions = &functionTable();
  std::atomic<Env*>* end = &firstEnv;
  for (Env* found = nullptr; !end->compare_exchange_strong(found, made); found = nullptr)
    end = &found->next;
  return *made;
}

void forEachEnv(FunctionRef<void(Env&)> visit) {
  for (Env* env = firstEnv; env != nullptr; env = env->next) {
    if (!env->isDisposed) visit(*env);
  }
}

jvmtiEnv* newEnvironment(jint version) {
  constexpr int kLastOfOldMinors = 2;
  constexpr int kFirstNamedAfterJdk = 9;
  const int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  const int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
  const bool isKnown = major == 1
                           ? minor <= kLastOfOldMinors
                           : major >= kFirstNamedAfterJdk && major <= library::release.feature;
  if (!isKnown || (phase != JVMTI_PHASE_ONLOAD && phase != JVMTI_PHASE_LIVE)) return nullptr;
  return &Env::create();
}

}  // namespace breve::runtime::jvmti
