#include "runtime/options/option_files.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kOptionsFile = "-XX:VMOptionsFile=";
constexpr std::string_view kFlagsFile = "-XX:Flags=";

std::string readText(const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const auto refuse = [&](std::string_view reason) {
    throw OptionError(fmt::format("Cannot read the options in {}: {}", path, reason));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (file == nullptr) refuse(std::strerror(errno));
  std::string text;
  std::array<char, 4096> buffer;
  while (std::feof(file.get()) == 0) {
    const std::string_view part(buffer.data(),
                                std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
    if (part.find('\0') != std::string_view::npos) refuse("it is not text in UTF-8");
    text += part;
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::vector<std::string> wordsIn(std::string_view path) {
  return splitOptionWords(readText(std::string(path)), Comments::kAfterHash);
}

}  // namespace

std::vector<std::string> expandOptionFiles(std::span<const std::string> words) {
  std::vector<std::string> expanded;
  std::optional<std::string> flagsFile;
  const auto add = [&](std::string word) {
    if (word.starts_with(kFlagsFile)) {
      flagsFile = word.substr(kFlagsFile.size());
    } else {
      expanded.push_back(std::move(word));
    }
  };
  for (const std::string& word : words) {
    if (!word.starts_with(kOptionsFile)) {
      add(word);
      continue;
    }
    for (std::string& inner : wordsIn(word.substr(kOptionsFile.size()))) {
      if (inner.starts_with(kOptionsFile)) refuseValue({word}, "a file that names no other");
      add(std::move(inner));
    }
  }
  if (flagsFile) {
    std::vector<std::string> flags = wordsIn(*flagsFile);
    for (std::string& flag : flags) flag.insert(0, "-XX:");
    expanded.insert(expanded.begin(), flags.begin(), flags.end());
  }
  return expanded;
}

void readCompileCommandFile(Options& options) {
  if (options.compileCommandFile.empty()) return;
  std::string text;
  try {
    text = readText(options.compileCommandFile);
  } catch (const OptionError& error) {
    options.warnings.emplace_back(error.what());  // scripts name files that need not exist
  }
  const std::vector<CompileCommand> later = std::exchange(options.compileCommands, {});
  for (std::string_view lines = text; !lines.empty();) {
    std::string_view line = takeUntil(lines, '\n');
    options.addCompileCommand(takeUntil(line, '#'));
  }
  options.compileCommands.insert(options.compileCommands.end(), later.begin(), later.end());
}

}  // namespace breve::runtime
