#include "tools/inspect/sources.h"

#include <zip.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "runtime/installation/jdk.h"

namespace breve::tools {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestSource = 16 << 20;
// The working folder may be a home folder, or the root.
constexpr size_t kMostSearchedEntries = 50'000;
// A declaration is seldom further above its first statement.
constexpr uint32_t kLongestDeclaration = 6;

// A class file may name any file, and what is read goes into a report that may be shared.
constexpr auto kExtensions =
    std::to_array<std::string_view>({".java", ".kt", ".scala", ".groovy", ".clj"});

struct SourceFile {
  std::string path;
  std::vector<std::string> lines;
};

// A line ends in LF, CR or both (JLS 3.4).
SourceFile splitLines(std::string path, std::string_view text) {
  SourceFile file{std::move(path), {""}};
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || text[i] == '\r') {
      if (text.substr(i, 2) == "\r\n") ++i;
      file.lines.emplace_back();
    } else if (text[i] == '\t') {
      file.lines.back().append(4 - file.lines.back().size() % 4, ' ');
    } else {
      file.lines.back() += text[i];
    }
  }
  return file;
}

std::optional<SourceFile> readSource(const fs::path& path) {
  std::error_code error;
  if (fs::file_size(path, error) > kLargestSource || error) return std::nullopt;
  try {
    return splitLines(path.lexically_normal(), readFile(path));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// Takes "file:/a%20b/".
fs::path pathOfUrl(std::string_view url) {
  if (!url.starts_with("file:")) return {};
  std::string path;
  for (size_t i = url.find(':') + 1; i < url.size(); ++i) {
    const bool isEscape = url[i] == '%' && i + 2 < url.size();
    path +=
        isEscape
            ? static_cast<char>(std::strtol(std::string(url.substr(i + 1, 2)).c_str(), nullptr, 16))
            : url[i];
    if (isEscape) i += 2;
  }
  return path;
}

// Such as "a/b/C.java". Empty if the class file names something other than a file of its package.
std::string relativePathOf(const report::Method& method) {
  const fs::path name = method.sourceFile;
  if (name.has_parent_path() || std::ranges::count(kExtensions, name.extension().native()) == 0)
    return {};
  std::string package = method.holder.substr(0, method.holder.rfind('.') + 1);
  std::ranges::replace(package, '.', '/');
  return package.starts_with('/') ? "" : package + method.sourceFile;
}

class SourceFinder {
 public:
  SourceFinder(const report::Run& run, const InspectOptions& options)
      : jdkSources_(fs::path(run.jdk) / "lib/src.zip") {
    for (const std::string& place : runtime::splitPathList(options.sourcePath)) {
      places_.emplace_back(place);
    }
    for (const fs::path argument : options.javaArguments) {
      if (argument.extension() == ".java") launched_.push_back(argument);
    }
  }

  const std::optional<SourceFile>& find(const report::Method& method) {
    const std::string path = relativePathOf(method);
    const auto [known, isNew] = files_.try_emplace({method.origin, path});
    if (isNew && !path.empty()) known->second = search(method, path);
    return known->second;
  }

 private:
  std::optional<SourceFile> search(const report::Method& method, const std::string& path) {
    const fs::path origin = pathOfUrl(method.origin);
    std::vector<fs::path> places = places_;
    if (method.library) places.push_back(jdkSources_);
    if (!origin.empty()) {
      places.push_back(origin);
      places.push_back(origin.parent_path() / (origin.stem().native() + "-sources.jar"));
    }
    for (const fs::path& place : places) {
      if (auto file = readFrom(place, path)) return file;
      if (method.module.empty()) continue;
      if (auto file = readFrom(place, method.module + '/' + path)) return file;
    }
    if (method.library) return std::nullopt;
    for (const fs::path& file : launched_) {
      if (file.filename() == method.sourceFile) return readSource(file);
    }
    return searchWorkingFolder(method.sourceFile, path, origin);
  }

  std::optional<SourceFile> readFrom(const fs::path& place, const std::string& path) {
    std::error_code error;
    if (fs::is_directory(place, error)) return readSource(place / path);
    auto archive = archives_.find(place);
    if (archive == archives_.end()) {
      Archive opened(zip_open(place.c_str(), ZIP_RDONLY, nullptr), zip_discard);
      archive = archives_.emplace(place, std::move(opened)).first;
    }
    zip_t* zip = archive->second.get();
    zip_stat_t entry;
    if (zip == nullptr || zip_stat(zip, path.c_str(), 0, &entry) != 0 ||
        entry.size > kLargestSource)
      return std::nullopt;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(zip, entry.index, 0), zip_fclose);
    std::string text(entry.size, '\0');
    if (!file || zip_fread(file.get(), text.data(), text.size()) != std::ssize(text))
      return std::nullopt;
    return splitLines(place.native() + "!/" + path, text);
  }

  // Of several files, takes the one whose path has most in common with where the class came from.
  std::optional<SourceFile> searchWorkingFolder(const std::string& name, const std::string& path,
                                                const fs::path& origin) {
    if (!nearby_) nearby_ = listWorkingFolder();
    const std::set<fs::path> originParts(origin.begin(), origin.end());
    std::optional<std::pair<ptrdiff_t, fs::path>> best;
    for (auto [each, end] = nearby_->equal_range(name); each != end; ++each) {
      const fs::path& candidate = each->second;
      if (!candidate.native().ends_with('/' + path)) continue;
      const ptrdiff_t likeness =
          std::ranges::count_if(candidate, [&](auto& part) { return originParts.contains(part); });
      if (!best || likeness > best->first) best = {likeness, candidate};
    }
    return best ? readSource(best->second) : std::nullopt;
  }

  // Breadth first, so that the limit cuts off the deepest.
  static std::multimap<std::string, fs::path> listWorkingFolder() {
    std::multimap<std::string, fs::path> files;
    std::vector<fs::path> folders{"."};
    std::error_code error;
    for (size_t i = 0; i < folders.size(); ++i) {
      for (fs::directory_iterator entry(folders[i], error), end; entry != end;
           entry.increment(error)) {
        if (files.size() + folders.size() >= kMostSearchedEntries) return files;
        const std::string name = entry->path().filename();
        if (name.starts_with('.') || name.ends_with(".class")) continue;
        if (entry->is_directory(error) && !entry->is_symlink(error)) {
          folders.push_back(entry->path());
        } else {
          files.emplace(name, entry->path());
        }
      }
    }
    return files;
  }

  using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

  fs::path jdkSources_;
  std::vector<fs::path> places_;
  std::vector<fs::path> launched_;
  std::map<fs::path, Archive> archives_;
  std::optional<std::multimap<std::string, fs::path>> nearby_;
  std::map<std::pair<std::string, std::string>, std::optional<SourceFile>> files_;
};

std::optional<report::Source> linesOf(const report::Method& method, const SourceFile& file) {
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
  for (const report::Bytecode& bytecode : method.bytecode) {
    if (bytecode.line != 0) first = std::min(first, bytecode.line);
    last = std::max(last, bytecode.line);
  }
  if (last == 0 || last > file.lines.size()) return std::nullopt;  // or it is another file
  const auto text = [&](uint32_t line) -> const std::string& { return file.lines[line - 1]; };
  for (uint32_t line = first; line > 0 && line + kLongestDeclaration > first; --line) {
    if (text(line).find(' ' + method.name + '(') == std::string::npos) continue;
    first = line;
    break;
  }
  const size_t indentation = text(first).find_first_not_of(' ');
  const auto closesBlock = [&](const std::string& line) {
    return line.size() > indentation && line == std::string(line.size() - 1, ' ') + '}';
  };
  while (last < file.lines.size() && closesBlock(text(last + 1))) ++last;
  return report::Source{
      file.path, first, {file.lines.begin() + first - 1, file.lines.begin() + last}};
}

}  // namespace

void checkSourcePath(const InspectOptions& options) {
  for (const std::string& place : runtime::splitPathList(options.sourcePath)) {
    if (!fs::exists(place)) throw std::runtime_error("--source-path: there is no " + place);
  }
}

void addSources(report::Run& run, const InspectOptions& options) {
  SourceFinder finder(run, options);
  for (report::Method& method : run.methods) {
    if (method.source || method.bytecode.empty()) continue;
    if (const auto& file = finder.find(method)) method.source = linesOf(method, *file);
  }
}

}  // namespace breve::tools
