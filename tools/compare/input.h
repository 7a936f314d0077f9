// The standard input that every run gets, each from its start.
#pragma once

#include <filesystem>

namespace breve::tools {

class RepeatableInput {
 public:
  // A pipe or a terminal gives its bytes only once, so it is read to its end here. Throws
  // std::runtime_error.
  explicit RepeatableInput(const std::filesystem::path& source);
  RepeatableInput(const RepeatableInput&) = delete;
  RepeatableInput& operator=(const RepeatableInput&) = delete;
  ~RepeatableInput();

  // For a child process to open.
  std::filesystem::path path() const;

 private:
  int descriptor_;
};

// Whether something has been piped to the tool, which without --input no run gets.
bool hasUnreadInput();

}  // namespace breve::tools
