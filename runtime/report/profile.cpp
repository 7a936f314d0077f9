#include "runtime/report/profile.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "jit/listing/listing.h"
#include "jit/routines/routines.h"
#include "runtime/process/logging.h"
#include "vm/classes/loader.h"

namespace breve::runtime {
namespace {

constexpr uint64_t kMostTimelineSteps = 120;
// With fewer samples in a step on average, steps would often be empty by chance.
constexpr uint64_t kSamplesInStep = 3;
// A stack with less than one sample in this many is narrower than a pixel of a flame graph.
constexpr uint64_t kStackResolution = 2000;

constexpr std::array kWithoutMethod = {report::kRuntime, report::kCompiler, report::kCollector,
                                       report::kTruncated};

std::string_view activityOf(const SampledFrame& frame) {
  if (frame.method->kind == MethodKind::kNative) return report::kNative;
  return nameOf(frame.tier);
}

void increment(report::Samples& samples, std::string_view activity) {
  ++samples[std::string(activity)];
}

}  // namespace

uint32_t RunProfile::countFrame(uint32_t parent, report::MethodIndex method,
                                std::string_view activity) {
  // Frames that are no method's are told apart by their activity.
  const uint32_t name =
      method != kNone
          ? method
          : kNone - (std::ranges::find(kWithoutMethod, activity) - kWithoutMethod.begin());
  const auto [child, isNew] = children_.try_emplace(uint64_t{parent} << 32 | name, nodes_.size());
  if (isNew) nodes_.push_back({parent, method, {}});
  Node& node = nodes_[child->second];
  auto counter =
      std::ranges::find(node.activities, activity, [](auto& pair) { return pair.first; });
  if (counter == node.activities.end()) counter = node.activities.emplace(counter, activity, 0);
  ++counter->second;
  ++node.total;
  return child->second;
}

void RunProfile::enter(Sample& sample, const Method& method, std::string_view activity) {
  MethodRecord& record = methods_.of(method);
  lastSampleOfMethod_.resize(methods_.records().size());
  if (std::exchange(lastSampleOfMethod_[record.index], samples_.size()) != samples_.size()) {
    ++record.described.samplesWithCallees;
  }
  sample.node = countFrame(sample.node, record.index, activity);
}

void RunProfile::enterInlined(Sample& sample, const jit::CodeNotes& notes, uint32_t scope) {
  if (scope == 0) return;
  enterInlined(sample, notes, notes.scopes[scope].parent);
  enter(sample, *notes.scopes[scope].method, report::kInlined);
}

void RunProfile::noteClass(const Class& type) {
  if (type.loader->isBoot() && isPermanent(type)) bootClasses_.emplace(type.name, &type);
}

void RunProfile::add(const StackSample& stack) {
  Sample& sample = samples_.emplace_back(stack.time, stack.thread);
  sample.isInCodeCache = stack.isInCodeCache;
  if (stack.isTruncated) sample.node = countFrame(kNone, kNone, report::kTruncated);
  for (size_t i = stack.frames.size(); i-- > 0;) {
    const SampledFrame& frame = stack.frames[i];
    enter(sample, *frame.method, activityOf(frame));
    if (const jit::CodeNotes* notes = frame.code == nullptr ? nullptr : frame.code->notes) {
      enterInlined(sample, *notes, jit::originAt(*notes, frame.offset).scope);
    }
  }
  if (stack.frames.empty()) return;
  locate(sample, stack.frames.front());
  if (stack.frames.front().routine != nullptr) enterRoutine(sample, stack.frames.front());
}

// The time belongs to the method that the routine stands in for, even if optimized code called the
// routine directly. A routine for an operation, such as a remainder, is part of its caller.
void RunProfile::enterRoutine(Sample& sample, const SampledFrame& caller) {
  const jit::Routine& routine = *caller.routine;
  sample.activity = report::kRoutine;
  if (routine.method == KnownMethod::kNone) return;
  const KnownMethodRow& row = rowOf(routine.method);
  const auto holder = bootClasses_.find(row.holder);
  if (holder == bootClasses_.end()) return;
  const Method* method = holder->second->findMethod(row.name, row.descriptor);
  if (method == nullptr || method == caller.method) return;
  enter(sample, *method, report::kRoutine);
  sample.method = methods_.of(*method).index;
  sample.code = nullptr;
  sample.originMethod = kNone;
}

void RunProfile::locate(Sample& sample, const SampledFrame& frame) {
  MethodRecord& record = methods_.of(*frame.method);
  record.sampledCode.insert(frame.code);
  sample.method = record.index;
  sample.activity = activityOf(frame);
  if (frame.code == nullptr) return;
  if (!sample.isInCodeCache && sample.activity != report::kNative) {
    sample.activity = report::kRuntime;
  }
  sample.code = frame.code;
  sample.offset = frame.offset;
  if (frame.code->notes == nullptr) return;
  sample.originMethod = nodes_[sample.node].method;
  sample.originBci = jit::originAt(*frame.code->notes, frame.offset).bci;
}

void RunProfile::addWork(std::string_view activity, std::chrono::nanoseconds duration) {
  const auto now = uptime();
  work_[gettid()].emplace(now, Work{now - duration, activity});
}

std::string_view RunProfile::workAround(const Sample& sample) const {
  const auto thread = work_.find(sample.thread);
  if (sample.isInCodeCache || thread == work_.end()) return {};
  const auto work = thread->second.lower_bound(sample.time);
  return work != thread->second.end() && work->second.start <= sample.time ? work->second.activity
                                                                           : std::string_view();
}

void RunProfile::count(report::Run& run) {
  run.timelineStep =
      run.wallTime / std::clamp<uint64_t>(samples_.size() / kSamplesInStep, 1, kMostTimelineSteps) +
      1;
  run.timeline.resize(run.wallTime / run.timelineStep + 1);
  for (Sample& sample : samples_) {
    if (const std::string_view work = workAround(sample); !work.empty()) {
      sample.activity = work;
      sample.method = sample.originMethod = kNone;
    }
    if (sample.method == kNone) {
      countFrame(sample.node, kNone, sample.activity);
    } else {
      increment(methods_.records()[sample.method].described.samples, sample.activity);
    }
    increment(run.samples, sample.activity);
    increment(run.timeline[std::min(microseconds(sample.time), run.wallTime) / run.timelineStep],
              sample.activity);
  }
}

std::vector<report::StackNode> RunProfile::stacks() const {
  std::vector<report::StackNode> kept;
  std::vector<uint32_t> positions(nodes_.size());
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (node.total * kStackResolution < samples_.size()) continue;
    positions[i] = kept.size();
    report::StackNode& copy = kept.emplace_back();
    if (node.parent != kNone) copy.parent = positions[node.parent];
    if (node.method != kNone) copy.method = node.method;
    for (const auto& [activity, count] : node.activities) copy.samples.emplace(activity, count);
  }
  return kept;
}

void RunProfile::markInstructionsAndSites() {
  for (const Sample& sample : samples_) {
    if (sample.originMethod != kNone) {
      auto& sites = methods_.records()[sample.originMethod].described.sites;
      const auto site = std::ranges::lower_bound(sites, sample.originBci, {}, &report::Site::bci);
      if (site != sites.end() && site->bci == sample.originBci) ++site->samples;
    }
    if (sample.method == kNone) continue;
    MethodRecord& record = methods_.records()[sample.method];
    const auto version = std::ranges::find(record.code, sample.code);
    if (version == record.code.end()) continue;
    report::Compilation& compilation = record.described.compilations[version - record.code.begin()];
    ++compilation.samples;
    auto& instructions = compilation.instructions;
    const auto next =
        std::ranges::upper_bound(instructions, sample.offset, {}, &report::Instruction::offset);
    if (next != instructions.begin()) ++next[-1].samples;
  }
}

}  // namespace breve::runtime
