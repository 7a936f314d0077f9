// The entry is an object graph, the indices of its two roots, the modules, and their relations.
#include "runtime/cache/module_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/cache/cache.h"
#include "runtime/cache/object_graph.h"
#include "runtime/process/configuration.h"
#include "vm/base/events.h"
#include "vm/classes/registry.h"
#include "vm/library/archive_names.h"

namespace breve::runtime {
namespace {

namespace archive = library::archive;

constexpr std::string_view kKind = "modules";
constexpr std::string_view kSubject = "the module graph";

// Why this run must build a module graph of its own, which no other can use. Empty if it need not.
std::string findObstacle() {
  if (archive::loaders.ifLoaded() != nullptr) return "the class loaders exist already";
  for (const auto& [name, value] : configuration().options.properties) {
    const auto startsName = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(archive::kModuleProperties, startsName)) {
      return fmt::format("the options set {}", name);
    }
  }
  return {};
}

// Writes the VM's tables of modules. It holds the registry's mutex, and so must not look up a
// LibraryClass or its members.
class TableWriter {
 public:
  explicit TableWriter(std::unordered_map<const Module*, uint32_t> indices)
      : indices_(std::move(indices)) {}

  void write(std::span<const Module* const> modules, Encoder& encoder) {
    const std::scoped_lock lock(registry().mutex);
    encoder.putCount(modules.size());
    for (const Module* module : modules) writeModule(*module, encoder);
    encoder.append(relations_.bytes());
  }

 private:
  void writeModule(const Module& module, Encoder& encoder) {
    std::vector<std::pair<std::string_view, const Package*>> packages;
    for (const auto& [name, package] : module.loader->tables().packages) {
      if (package.module == &module) packages.emplace_back(name, &package);
    }
    encoder.put(indices_.at(&module));
    encoder.put(module.isOpen);
    encoder.putText(module.version);
    encoder.putText(module.location);
    encoder.putCount(packages.size());
    for (const auto& [name, package] : packages) encoder.putText(name);

    if (module.readsAllUnnamed) relate(module, {}, ExportScope::kAllUnnamed);
    for (const Module* read : module.reads) relate(module, {}, ExportScope::kOneModule, read);
    for (const auto& [name, package] : packages) {
      if (package->exportedToAll) relate(module, name, ExportScope::kAll);
      if (package->exportedToUnnamed) relate(module, name, ExportScope::kAllUnnamed);
      for (const Module* to : package->exportedTo)
        relate(module, name, ExportScope::kOneModule, to);
    }
  }

  // Records an export of `package`, or with no package that `from` reads `to`.
  void relate(const Module& from, std::string_view package, ExportScope scope,
              const Module* to = nullptr) {
    if (!indices_.contains(to)) throw UnsavableGraph(from.name + " refers to an unnamed module");
    relations_.put(indices_.at(&from));
    relations_.put(indices_.at(to));
    relations_.putText(package);
    relations_.put(scope);
  }

  std::unordered_map<const Module*, uint32_t> indices_;  // in the graph; null's is zero
  Encoder relations_;
};

// java.base comes first.
std::vector<const Module*> namedModules() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<const Module*> modules;
  for (const auto& loader : registry().loaders) {
    for (const Module& module : loader->tables().modules) modules.push_back(&module);
  }
  return modules;
}

const Field* requireField(const LibraryClass& holder, const NameAndType& field) {
  const Field* found = holder.ifLoaded()->findField(field.name, field.descriptor);
  if (found == nullptr) throw UnsavableGraph(fmt::format("a loader has no field {}", field.name));
  return found;
}

// The classes whose initializers need the loaders, and so cannot run before the graph is in place.
std::vector<const Class*> classesMadeFromLoaders() {
  std::vector<const Class*> classes{archive::builtinLoader.ifLoaded()};
  forEachClass([&](const Class& type) {
    forEachStaticObject(type, [&](const Field&, Object* value) {
      if (library::classLoader.isInstance(value)) classes.push_back(&type);
    });
  });
  return classes;
}

void save() {
  const std::array cleared{requireField(archive::builtinLoader, archive::kClassPathField),
                           requireField(library::classLoader, archive::kValuesField)};
  GraphWriter graph(cleared, classesMadeFromLoaders());
  const uint32_t loaders = graph.add(archive::savedLoaders.getStatic());
  const uint32_t layer = graph.add(archive::bootLayer.getStatic());
  const std::vector<const Module*> modules = namedModules();
  std::unordered_map<const Module*, uint32_t> indices{{nullptr, 0}};
  for (const Module* module : modules) {
    if (module->name.starts_with(archive::kIncubatorPrefix)) {
      throw UnsavableGraph("it holds " + module->name);
    }
    indices.emplace(module, graph.add(module->javaModule.get()));
  }

  Encoder encoder;
  graph.writeTo(encoder);
  encoder.put(loaders);
  encoder.put(layer);
  TableWriter(std::move(indices)).write(modules, encoder);
  cache()->store.write(kKind, cache()->platform, encoder.bytes());
}

void restoreTables(Thread& thread, const GraphReader& graph, Decoder& decoder) {
  for (uint32_t left = decoder.getCount(); left > 0; --left) {
    const Rooted module(thread, graph.at(decoder.get<uint32_t>()));
    const bool isOpen = decoder.get<bool>();
    const std::string_view version = decoder.getText();
    const std::string_view location = decoder.getText();
    std::vector<std::string> packages(decoder.getCount());
    for (std::string& name : packages) name = decoder.getText();
    defineModule(thread, module, isOpen, version, location, packages);
  }
  while (!decoder.atEnd()) {
    const Rooted from(thread, graph.at(decoder.get<uint32_t>()));
    const Rooted to(thread, graph.at(decoder.get<uint32_t>()));
    const std::string_view package = decoder.getText();
    const auto scope = decoder.get<ExportScope>();
    if (package.empty()) {
      addReads(thread, from, to);
    } else {
      addExports(thread, from, package, scope, to);
    }
  }
}

// If it throws UnsavableGraph, nothing has come of it but garbage and some initialized classes.
void restore(Thread& thread, Decoder decoder) {
  const GraphReader graph(thread, decoder);
  if (archive::loaders.load(thread).isInitialized()) {
    throw UnsavableGraph("one of its constants has made the class loaders");
  }
  archive::savedLoaders.setStatic(graph.at(decoder.get<uint32_t>()));
  const Rooted layer(thread, graph.at(decoder.get<uint32_t>()));
  restoreTables(thread, graph, decoder);
  archive::offerLayer.call(thread, layer);
  graph.initializeClasses();
  publish(CacheConsulted{kSubject, CacheOutcome::kUsed, "the module system is booted"});
}

void attempt(CacheOutcome failure, FunctionRef<void()> action) {
  try {
    action();
  } catch (const UnsavableGraph& error) {
    publish(CacheConsulted{kSubject, failure, error.what()});
  }
}

}  // namespace

void withSavedModuleGraph(Thread& thread, FunctionRef<void()> start) {
  bool isMissing = false;
  if (cache() != nullptr) {
    attempt(CacheOutcome::kNotUsed, [&] {
      if (const std::string obstacle = findObstacle(); !obstacle.empty()) {
        throw UnsavableGraph(obstacle);
      }
      const std::optional<Bytes> entry = cache()->store.read(kKind, cache()->platform);
      isMissing = !entry;
      if (entry) restore(thread, Decoder(*entry));
    });
  }
  start();
  if (isMissing) attempt(CacheOutcome::kNotSaved, [] { save(); });
}

}  // namespace breve::runtime
