#include "tools/launcher/launcher_library.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>

namespace breve::tools {
namespace {

using Boolean = uint8_t;

struct WordList {
  char** elements;
  size_t size;
  size_t capacity;
};

using Launch = int(int wordCount, char** words, int toolWordCount, const char** toolWords,
                   int classPathCount, const char** classPath, const char* fullVersion,
                   const char* dottedVersion, const char* programName, const char* launcherName,
                   Boolean isTool, Boolean expandsWildcards, Boolean isWindowed, int32_t unused);

void append(std::vector<std::string>& words, const WordList& list) {
  words.insert(words.end(), list.elements, list.elements + list.size);
}

}  // namespace

LauncherLibrary::LauncherLibrary(const runtime::Jdk& jdk, const runtime::JdkTool* tool)
    : library_(dlopen((jdk.root / "lib/libjli.so").c_str(), RTLD_LAZY | RTLD_GLOBAL)),
      version_(jdk.version),
      tool_(tool) {
  if (library_ == nullptr) throw runtime::InstallationError(dlerror());
}

template <typename Function>
Function* LauncherLibrary::find(const char* name) const {
  void* function = dlsym(library_, name);
  if (function == nullptr) throw runtime::InstallationError(dlerror());
  return reinterpret_cast<Function*>(function);
}

std::vector<std::string> LauncherLibrary::expand(std::span<char* const> commandLine) const {
  find<void(Boolean, Boolean)>("JLI_InitArgProcessing")(tool_ != nullptr ? 1 : 0, 0);
  std::vector<std::string> words{commandLine.front()};

  WordList* fromEnvironment = find<WordList*(size_t)>("JLI_List_new")(1);
  find<Boolean(WordList*, const char*)>("JLI_AddArgsFromEnvVar")(fromEnvironment,
                                                                 "JDK_JAVA_OPTIONS");
  append(words, *fromEnvironment);

  const auto preprocess = find<WordList*(const char*, Boolean)>("JLI_PreprocessArg");
  for (const char* word : commandLine.subspan(1)) {
    if (const WordList* expanded = preprocess(word, 1)) {
      append(words, *expanded);
    } else {
      words.emplace_back(word);
    }
  }
  return words;
}

int LauncherLibrary::launch(std::vector<std::string> words) const {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  std::vector<const char*> toolWords;
  if (tool_ != nullptr) {
    if (tool_->needsAllModules) toolWords = {"-J--add-modules", "-JALL-DEFAULT"};
    toolWords.insert(toolWords.end(), {"-m", tool_->mainClass});
  }
  const std::string programName(tool_ != nullptr ? tool_->name : "java");
  return find<Launch>("JLI_Launch")(static_cast<int>(words.size()), pointers.data(),
                                    static_cast<int>(toolWords.size()), toolWords.data(), 0,
                                    nullptr, version_.c_str(), "0.0", programName.c_str(),
                                    "openjdk", tool_ != nullptr ? 1 : 0, 1, 0, 0);
}

}  // namespace breve::tools
