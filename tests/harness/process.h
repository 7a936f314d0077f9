// Runs a child process to its end and collects what it wrote.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace breve::test {

using Words = std::vector<std::string>;

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// A new, empty folder that is removed with everything in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct Command {
  Words words;
  Words environment;             // NAME=value sets a variable and NAME removes it
  std::filesystem::path folder;  // empty: a scratch folder
};

struct Outcome {
  Command command;
  int status;  // as a shell reports it: 128 + N after signal N
  std::string output;
  std::string errors;
};

// Everything needed to understand a failure and to repeat the run.
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A child that hangs is ended by SIGALRM.
Outcome run(const Command& command);

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, const std::string& content);
Words splitLines(const std::string& text);

}  // namespace breve::test
