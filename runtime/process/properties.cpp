#include "runtime/process/properties.h"

#include <fmt/core.h>

#include "runtime/process/configuration.h"

namespace breve::runtime {
namespace {

constinit std::vector<std::pair<std::string, std::string>> setByAgents;

std::string javaHome() {
  const Configuration& chosen = configuration();
  try {
    return findHome(chosen.breve, chosen.jdk);
  } catch (const InstallationError&) {
    return chosen.jdk.root;  // as good a home, except that the JVMs forked from it are HotSpot
  }
}

// Where Debian's `java` looks for JNI libraries.
std::string libraryPath() {
  const std::string_view first = environmentVariable("LD_LIBRARY_PATH");
  return fmt::format(
      "{0}{1}/usr/java/packages/lib:/usr/lib/{2}/jni:/lib/{2}:/usr/lib/{2}:/usr/lib/jni:/lib:"
      "/usr/lib",
      first, first.empty() ? "" : ":", BREVE_MULTIARCH);
}

const char* executionMode() {
  if (settings.topTier == Tier::kInterpreter) return "interpreted mode";
  return settings.compileAtFirstCall ? "compiled mode" : "mixed mode";
}

}  // namespace

std::map<std::string, std::string, std::less<>> systemProperties() {
  auto properties = configuration().options.properties;
  properties.insert({
      {"java.class.path", std::string(environmentVariable("CLASSPATH"))},
      {"java.library.path", libraryPath()},
      {"java.vm.info", executionMode()},
      {"java.vm.name", "Breve"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(library::release.feature)},
      {"java.vm.vendor", "Breve"},
      {"java.vm.version", BREVE_VERSION},
      {"jdk.debug", "release"},
  });
  if (!properties.contains("java.home")) properties["java.home"] = javaHome();
  if (settings.topTier != Tier::kInterpreter) {
    properties.emplace("sun.management.compiler", "Breve JIT");
  }
  // The JDK's own libraries must be found whatever the command line adds.
  std::string& bootLibraries = properties["sun.boot.library.path"];
  bootLibraries.insert(
      0, (configuration().jdk.root / "lib").native() + (bootLibraries.empty() ? "" : ":"));
  for (const auto& [name, value] : setByAgents) properties[name] = value;
  return properties;
}

void setPropertyForAgent(std::string name, std::string value) {
  setByAgents.emplace_back(std::move(name), std::move(value));
}

}  // namespace breve::runtime
