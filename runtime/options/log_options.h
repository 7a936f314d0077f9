// What -Xlog and its older relatives ask for.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace breve::runtime {

struct Argument;

enum class LogTopic : uint8_t { kJit, kInlineCaches, kGc, kClasses, kCache };

// What may stand in brackets at the start of a line, in the order in which it does.
enum class LogDecorator : uint8_t {
  kTime,
  kUtcTime,
  kUptime,
  kTimeMillis,
  kUptimeMillis,
  kTimeNanos,
  kUptimeNanos,
  kHostName,
  kProcess,
  kThread,
  kLevel,
  kTags,
};

template <typename Enum>
class EnumSet {
 public:
  EnumSet() = default;
  EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) set(member, true);
  }

  bool has(Enum member) const { return (bits_ & bitOf(member)) != 0; }
  void set(Enum member, bool isIn) {
    bits_ = isIn ? bits_ | bitOf(member) : bits_ & ~bitOf(member);
  }
  bool isEmpty() const { return bits_ == 0; }
  bool operator==(const EnumSet&) const = default;
  EnumSet operator|(EnumSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static uint32_t bitOf(Enum member) { return 1U << static_cast<int>(member); }

  uint32_t bits_ = 0;
};

struct LogRotation {
  uint32_t fileCount = 5;              // beside the one being written; zero overwrites that one
  size_t fileSize = size_t{20} << 20;  // zero rotates only at a start

  bool operator==(const LogRotation&) const = default;
};

struct LogRequest {
  std::string output;  // "stderr", "stdout" or a path
  EnumSet<LogTopic> topics = {};
  EnumSet<LogDecorator> decorators = {LogDecorator::kUptime, LogDecorator::kLevel,
                                      LogDecorator::kTags};
  LogRotation rotation = {};

  bool operator==(const LogRequest&) const = default;
};

uint32_t parseFileCount(const Argument& argument);

// The request for `output`, added if need be. Each output has one, which later options change.
LogRequest& requestFor(std::vector<LogRequest>& logs, std::string_view output);

// -Xlog's SELECTORS[:OUTPUT[:DECORATORS[:OPTIONS]]]. Selectors for what only HotSpot logs select
// nothing. Throws OptionError.
void applyLogOption(std::vector<LogRequest>& logs, const Argument& argument);

// Whether that value of -Xlog turns off the lines with which a recording announces its start.
bool silencesRecorder(std::string_view value);

}  // namespace breve::runtime
