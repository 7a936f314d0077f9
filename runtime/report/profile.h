// Makes a tree of stacks, a timeline and each method's share out of samples.
//
// A sample in C++ does not say what the VM was doing. That it fell within a compile or a collection
// becomes known only afterwards, from an event, so samples are counted at the end.
#pragma once

#include <chrono>
#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/report/method_table.h"
#include "runtime/report/sampler.h"

namespace breve::runtime {

class RunProfile {
 public:
  explicit RunProfile(MethodTable& methods) : methods_(methods) {}

  void noteClass(const Class& type);
  void add(const StackSample& stack);
  // The calling thread has just spent that long as report::kCompiler or report::kCollector.
  void addWork(std::string_view activity, std::chrono::nanoseconds duration);

  // Once, after the last sample. Completes the run and the methods' records.
  void count(report::Run& run);
  // Call after `count`.
  std::vector<report::StackNode> stacks() const;
  // Call once, after `count`, when the records have their instructions and sites.
  void markInstructionsAndSites();

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A path of calls. `activities` counts the samples on it, by what its last frame was.
  struct Node {
    uint32_t parent;
    report::MethodIndex method;
    std::vector<std::pair<std::string_view, uint64_t>> activities;
    uint64_t total = 0;
  };

  struct Sample {
    std::chrono::nanoseconds time;
    int32_t thread;
    uint32_t node = kNone;
    std::string_view activity = report::kRuntime;
    bool isInCodeCache = false;
    report::MethodIndex method = kNone;
    const jit::CompiledMethod* code = nullptr;  // only to compare with; it may be gone
    uint32_t offset = 0;
    // The bytecode that the instruction came from.
    report::MethodIndex originMethod = kNone;
    uint32_t originBci = 0;
  };

  struct Work {
    std::chrono::nanoseconds start;
    std::string_view activity;
  };

  uint32_t countFrame(uint32_t parent, report::MethodIndex method, std::string_view activity);
  void enter(Sample& sample, const Method& method, std::string_view activity);
  void enterInlined(Sample& sample, const jit::CodeNotes& notes, uint32_t scope);
  void locate(Sample& sample, const SampledFrame& frame);
  void enterRoutine(Sample& sample, const SampledFrame& caller);
  std::string_view workAround(const Sample& sample) const;

  MethodTable& methods_;
  // The boot classes, by name. Asking the loader would take its lock while the recorder's is held.
  std::unordered_map<std::string_view, const Class*> bootClasses_;
  std::vector<Node> nodes_;
  std::unordered_map<uint64_t, uint32_t> children_;
  std::deque<Sample> samples_;
  std::vector<size_t> lastSampleOfMethod_;
  // Compilations and collections, by thread and then by the time at which they ended.
  std::unordered_map<int32_t, std::map<std::chrono::nanoseconds, Work>> work_;
};

}  // namespace breve::runtime
