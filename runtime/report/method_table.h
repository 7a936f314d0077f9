// The methods that a report will mention, with what is known of each so far.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "jit/code/compiled_method.h"
#include "runtime/report/format/report.h"
#include "vm/base/events.h"

namespace breve::runtime {

inline uint64_t microseconds(std::chrono::nanoseconds time) {
  return time / std::chrono::microseconds(1);
}

// A change of a call site's inline cache. The MethodTable owns the names.
struct SiteChange {
  std::chrono::nanoseconds time;
  uint32_t bci;
  CacheState state;
  Tier tier;
  const std::string* receiver;
  const std::string* target;
};

struct MethodRecord {
  report::MethodIndex index;
  const Method* method;  // null once its class is unloaded
  report::Method described;
  std::vector<const jit::CompiledMethod*> code;  // of each of described.compilations
  std::vector<SiteChange> siteChanges;
  std::map<Tier, std::string> refusals;
  std::unordered_set<const jit::CompiledMethod*> sampledCode;  // null for the interpreter
};

class MethodTable {
 public:
  MethodRecord& of(const Method& method);
  MethodRecord* find(const Method& method);
  // Adding a record moves no other.
  std::deque<MethodRecord>& records() { return records_; }

  // The names outlive their class. A method's is such as "a.B::size(int)".
  const std::string& nameOf(const Class& type);
  const std::string& nameOf(const Method& method);

  void noteOrigin(const Class& type, std::string_view origin);
  std::string originOf(const Class& type) const;

  // For a class that is being unloaded, since another may take its address.
  void forget(const Class& type);

 private:
  const std::string* keep(std::string text) { return &*texts_.insert(std::move(text)).first; }

  std::deque<MethodRecord> records_;
  std::unordered_map<const Method*, MethodRecord*> byMethod_;
  std::unordered_set<std::string> texts_;
  std::unordered_map<const void*, const std::string*> names_;
  std::unordered_map<const Class*, const std::string*> origins_;
};

// Such as "(String[], int)".
std::string parameterList(const Method& method);

}  // namespace breve::runtime
