#include "runtime/process/configuration.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/options/option_files.h"
#include "runtime/process/messages.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

// Never destroyed, since other threads read it while the process exits.
[[clang::no_destroy]] Configuration current;

void addWordsOf(const char* variable, std::vector<std::string>& words) {
  const std::string_view text = environmentVariable(variable);
  if (text.empty()) return;
  fmt::print(stderr, "Picked up {}: {}\n", variable, text);
  for (std::string& word : splitOptionWords(text)) words.push_back(std::move(word));
}

// The path by which the library that holds `address` was loaded, with links not followed.
fs::path libraryHolding(const void* address) {
  Dl_info library{};
  dladdr(address, &library);
  return library.dli_fname;
}

// A launcher has chosen the JDK already, by loading its libjli. An embedding program may have
// chosen one by loading this library from one of Breve's homes.
Jdk chosenJdk(const fs::path& thisLibrary) {
  if (const void* launch = dlsym(RTLD_DEFAULT, "JLI_Launch")) {
    return requireJdkAt(libraryHolding(launch).parent_path().parent_path(), "The launcher's JDK");
  }
  const fs::path home = thisLibrary.parent_path().parent_path().parent_path();
  if (auto jdk = jdkAt(home / kClassLibraryLink)) return *std::move(jdk);
  return findJdk();
}

// As on HotSpot, a bad compile command stops the start only from JDK 25 on.
void reportProblems(const Options& options) {
  if (library::since(25) && !options.compileCommandErrors.empty()) {
    throw OptionError(options.compileCommandErrors.front());
  }
  if (!options.printsWarnings) return;
  for (const auto* problems : {&options.compileCommandErrors, &options.warnings}) {
    for (const std::string& problem : *problems) writeMessage(stderr, "Warning: " + problem + '\n');
  }
}

}  // namespace

void configure(const JavaVMInitArgs& arguments) {
  std::vector<std::string> words;
  addWordsOf("JAVA_TOOL_OPTIONS", words);
  for (const JavaVMOption& option :
       std::span(arguments.options, static_cast<size_t>(arguments.nOptions))) {
    const std::string_view word = option.optionString;
    if (word == "exit") {
      current.exitHook = reinterpret_cast<void (*)(jint)>(option.extraInfo);
    } else if (word == "abort") {
      current.abortHook = reinterpret_cast<void (*)()>(option.extraInfo);
    } else if (word == "vfprintf") {
      current.printHook = reinterpret_cast<decltype(current.printHook)>(option.extraInfo);
    } else {
      words.emplace_back(word);
    }
  }
  addWordsOf("_JAVA_OPTIONS", words);
  current.options =
      parseOptions(expandOptionFiles(words), arguments.ignoreUnrecognized == JNI_TRUE);
  readCompileCommandFile(current.options);
  compileCommands = current.options.compileCommands;
  settings = current.options.settings;

  const fs::path thisLibrary = libraryHolding(&current);
  current.jdk = chosenJdk(thisLibrary);
  library::release = current.jdk.release;
  reportProblems(current.options);
  current.breve = Installation::ofLibrary(fs::canonical(thisLibrary));
}

const Configuration& configuration() { return current; }

}  // namespace breve::runtime
