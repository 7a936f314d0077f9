#include "runtime/jvmti/watches.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/event_control.h"
#include "runtime/jvmti/function_table.h"
#include "vm/base/settings.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/debugging/frame_access.h"
#include "vm/debugging/method_watches.h"
#include "vm/heap/global_roots.h"
#include "vm/methods/method_body.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime::jvmti {
namespace {

struct Watch {
  enum class Kind : uint8_t { kBreakpoint, kRead, kWrite };

  bool operator==(const Watch& other) const {
    return env == other.env && kind == other.kind && member == other.member &&
           location == other.location;
  }

  const Env* env;
  Kind kind;
  const Member* member;  // a canonical method, or a field
  jlocation location = 0;
  Handle mirror = {};  // a global root, so that the member stays loaded
};

using enum Watch::Kind;

constinit Mutex<LockRank::kAgentWatches> watchesMutex;
constinit std::vector<Watch> watches;

bool has(const Watch& wanted) {
  const std::scoped_lock lock(watchesMutex);
  return std::ranges::count(watches, wanted) != 0;
}

void eraseIf(FunctionRef<bool(const Watch&)> isGone) {
  const std::scoped_lock lock(watchesMutex);
  std::erase_if(watches, [&](const Watch& watch) {
    if (!isGone(watch)) return false;
    freeGlobalRoot(watch.mirror);
    return true;
  });
}

// Works out which methods are to be watched, and where.
class Plan {
 public:
  Plan() {
    const std::scoped_lock threads(agentThreads().mutex);
    for (const auto& [id, thread] : agentThreads().byId) {
      for (const auto& [env, record] : thread.records) {
        for (const FramePop& pop : record.framePops) popped_.insert(pop.method);
      }
    }
    const std::scoped_lock lock(watchesMutex);
    for (const Watch& watch : watches)
      (watch.kind == kBreakpoint ? breakpoints_ : fields_).push_back(watch);
  }

  void add(const Class& version, RootedList& mirrors) {
    if (version.file == nullptr || !version.isLinked()) return;
    const size_t before = changes_.size();
    const bool mayTouchFields = namesWatchedField(*version.file);
    for (Method& method : version.methods) {
      if (method.kind != MethodKind::kBytecode ||
          (method.version != nullptr && method.counterpart == nullptr))
        continue;
      MethodWatch watch{&method, false, breakpointsIn(method)};
      if (mayTouchFields) markFieldInstructions(method, watch.marks);
      watch.isWatched = !watch.marks.empty() || popped_.contains(&method);
      if (watch.isWatched || (method.body != nullptr && method.body->isWatched))
        changes_.push_back(std::move(watch));
    }
    if (changes_.size() != before) mirrors.add(version.mirror);
  }

  std::span<const MethodWatch> changes() const { return changes_; }

 private:
  std::vector<uint32_t> breakpointsIn(const Method& method) const {
    std::vector<uint32_t> marks;
    for (const Watch& watch : breakpoints_) {
      if (watch.member == &method.canonical() && !method.isObsolete)
        marks.push_back(static_cast<uint32_t>(watch.location));
    }
    return marks;
  }

  // By name, as the reference may not be resolved yet.
  bool mayBeWatched(const ClassFile& file, PoolIndex reference) const {
    const NameAndType field = file.nameAndType(reference);
    return std::ranges::any_of(fields_, [&](const Watch& watch) {
      return watch.member->name() == field.name && watch.member->descriptor() == field.descriptor;
    });
  }

  bool namesWatchedField(const ClassFile& file) const {
    for (uint32_t i = 1; i < file.poolSize() && !fields_.empty(); ++i) {
      const auto index = static_cast<PoolIndex>(i);
      if (file.tag(index) == ConstantTag::kField && mayBeWatched(file, index)) return true;
    }
    return false;
  }

  void markFieldInstructions(const Method& method, std::vector<uint32_t>& marks) const {
    const ClassFile& file = *method.source().file;
    const Bytes code = file.code(*method.info).bytes;
    for (uint32_t bci = 0; bci < code.size(); bci = Instruction(code, bci).nextBci()) {
      const Instruction instruction(code, bci);
      if (isBetween(instruction.opcode(), Opcode::kGetstatic, Opcode::kPutfield) &&
          mayBeWatched(file, instruction.poolIndex()))
        marks.push_back(bci);
    }
  }

  std::vector<Watch> breakpoints_;
  std::vector<Watch> fields_;
  std::unordered_set<const Method*> popped_;
  std::vector<MethodWatch> changes_;
};

// Brings the VM up to date for one class with its versions, or for all.
void refresh(Thread& thread, const Class* type) {
  const Rooted mirror(thread, type == nullptr ? nullptr : type->mirror.get());
  const SafepointLock lock(thread, controlMutex);
  RootedList mirrors(thread);
  Plan plan;
  const auto add = [&](const Class& version) {
    if (type == nullptr || &version.self() == type) plan.add(version, mirrors);
  };
  type == nullptr ? forEachClass(add) : add(*type);
  if (type == nullptr || type->isRedefined()) forEachLaterVersion(add);
  setWatches(thread, plan.changes());
}

void change(Call& call, Watch watch, bool isSet) {
  require(has(watch) != isSet, isSet ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND);
  const Class& holder = *watch.member->holder;
  if (isSet) {
    watch.mirror = newGlobalRoot(holder.mirror);
    const std::scoped_lock lock(watchesMutex);
    watches.push_back(watch);
  } else {
    eraseIf([&](const Watch& other) { return other == watch; });
  }
  refresh(call.thread, watch.kind == kBreakpoint ? &holder : nullptr);
}

bool startsInstruction(const Method& method, jlocation location) {
  if (method.kind != MethodKind::kBytecode) return false;
  const Bytes code = method.source().file->code(*method.info).bytes;
  uint32_t bci = 0;
  while (bci < code.size() && bci < location) bci = Instruction(code, bci).nextBci();
  return bci < code.size() && bci == location;
}

template <bool kSet>
void changeBreakpoint(Call& call, MethodId method, jlocation location) {
  const Rooted mirror(call.thread, method.code.source().mirror);
  link(call.thread, *method.canonical.holder);
  require(!method.code.isObsolete && startsInstruction(method.code, location),
          JVMTI_ERROR_INVALID_LOCATION);
  change(call, {&call.env, kBreakpoint, &method.canonical, location}, kSet);
}

template <Watch::Kind kKind, bool kSet>
void changeFieldWatch(Call& call, Class& type, jfieldID field) {
  change(call, {&call.env, kKind, &fieldOf(type, field)}, kSet);
}

void notifyFramePop(Call& call, Handle named, jint depth) {
  const Handle javaThread = liveThread(call.thread, named);
  require(depth >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(runs(call.thread, javaThread) || isSuspended(javaThread.get()),
          JVMTI_ERROR_THREAD_NOT_SUSPENDED);
  std::vector<Method*> methods;
  inspect(call.thread, javaThread, [&](const ThreadView& view) {
    view.forEachFrame(
        [&](const Frame& frame) { return methods.emplace_back(frame.method) != nullptr; });
  });
  require(std::cmp_less(depth, methods.size()), JVMTI_ERROR_NO_MORE_FRAMES);
  const FramePop pop{methods.size() - depth, methods[depth]};
  require(pop.method->kind == MethodKind::kBytecode, JVMTI_ERROR_OPAQUE_FRAME);
  {
    const std::scoped_lock lock(agentThreads().mutex);
    std::vector<FramePop>& pops = agentThreads().of(javaThread.get()).records[&call.env].framePops;
    require(std::ranges::count(pops, pop.height, &FramePop::height) == 0, JVMTI_ERROR_DUPLICATE);
    pops.push_back(pop);
  }
  refresh(call.thread, pop.method->holder);
}

void clearAllFramePops(Call& call, Handle named) {
  const Handle javaThread = liveThread(call.thread, named);
  {
    const std::scoped_lock lock(agentThreads().mutex);
    ThreadRecord* record = agentThreads().find(call.env, javaThread.get());
    if (record == nullptr || std::exchange(record->framePops, {}).empty()) return;
  }
  refresh(call.thread, nullptr);
}

}  // namespace

bool hasBreakpoint(const Env& env, const Method& code, jlocation location) {
  return !code.isObsolete && has({&env, kBreakpoint, &code.canonical(), location});
}

bool watchesField(const Env& env, const Field& field, bool isWritten) {
  return has({&env, isWritten ? kWrite : kRead, &field});
}

bool takeFramePop(Thread& thread, const Env& env, const Thread& owner) {
  Method* method = nullptr;
  {
    const std::scoped_lock lock(agentThreads().mutex);
    ThreadRecord* record =
        owner.currentThread == nullptr ? nullptr : agentThreads().find(env, owner.currentThread);
    if (record == nullptr || record->framePops.empty()) return false;
    const auto found = std::ranges::find(record->framePops, frameCount(owner), &FramePop::height);
    if (found == record->framePops.end()) return false;
    method = found->method;
    record->framePops.erase(found);
  }
  refresh(thread, method->holder);
  return true;
}

void watchFieldsIn(Thread& thread, Class& type) {
  {
    const std::scoped_lock lock(watchesMutex);
    if (std::ranges::all_of(watches, [](const Watch& watch) { return watch.kind == kBreakpoint; }))
      return;
  }
  refresh(thread, &type);
}

void clearBreakpointsIn(Thread& thread, Class& type) {
  if (!settings.isDebuggable) return;
  eraseIf([&](const Watch& watch) {
    return watch.kind == kBreakpoint && watch.member->holder == &type;
  });
  refresh(thread, &type);
}

void forgetWatches(Thread& thread, const Env& env) {
  eraseIf([&](const Watch& watch) { return watch.env == &env; });
  {
    const std::scoped_lock lock(agentThreads().mutex);
    for (auto& [id, each] : agentThreads().byId) each.records.erase(&env);
  }
  if (settings.isDebuggable) refresh(thread, nullptr);
}

void addWatchFunctions(FunctionTable& table) {
  expose<changeBreakpoint<true>, kLive, Can::kSetBreakpoints>(table.SetBreakpoint);
  expose<changeBreakpoint<false>, kLive, Can::kSetBreakpoints>(table.ClearBreakpoint);
  expose<changeFieldWatch<kRead, true>, kLive, Can::kSeeFieldReads>(table.SetFieldAccessWatch);
  expose<changeFieldWatch<kRead, false>, kLive, Can::kSeeFieldReads>(table.ClearFieldAccessWatch);
  expose<changeFieldWatch<kWrite, true>, kLive, Can::kSeeFieldWrites>(
      table.SetFieldModificationWatch);
  expose<changeFieldWatch<kWrite, false>, kLive, Can::kSeeFieldWrites>(
      table.ClearFieldModificationWatch);
  expose<notifyFramePop, kLive, Can::kSeeFramePops>(table.NotifyFramePop);
  exposeLater<clearAllFramePops, Can::kSeeFramePops, jthread>(table.reserved67);
}

}  // namespace breve::runtime::jvmti
