// Where a report or a page goes. The VM and both tools write through this, and so keep its rules:
//
// - A file is replaced only if it is empty or an earlier output of the same kind.
// - It keeps its mode, and a link to it stays a link.
// - The new content appears whole or not at all.
// - A pipe, a terminal or a descriptor such as /dev/stdout is written to, and never emptied.
//
// Each failure is a std::runtime_error that names the file.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "runtime/report/format/kind.h"

namespace breve::runtime::report {

class Output {
 public:
  // Changes no file, but fails if `write` would fail now. So make the Output before the work whose
  // result it is to hold. For a named pipe it waits for a reader, as a shell does.
  Output(std::filesystem::path name, Kind kind);

  void write(std::string_view content) const;

  const std::filesystem::path& name() const { return name_; }
  // Whether writing both outputs would lose one, or run them together.
  bool collidesWith(const Output& other) const;
  // Whether this output goes where that descriptor does.
  bool sharesStream(int descriptor) const;

 private:
  struct CloseFile {
    void operator()(FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<FILE, CloseFile>;

  void prepare();
  void openStream(int descriptor);
  void requireReplaceable() const;

  std::filesystem::path name_;
  Kind kind_;
  std::filesystem::path place_;  // absolute, and through no link
  File stream_;                  // null if the place is a regular file's
};

}  // namespace breve::runtime::report
