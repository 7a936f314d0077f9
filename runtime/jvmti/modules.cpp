// What agents ask of modules, and add to them.

#include <mutex>

#include "runtime/jvmti/function_table.h"
#include "vm/classes/loader.h"
#include "vm/classes/registry.h"
#include "vm/library/agent_names.h"
#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"
#include "vm/library/loading_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime::jvmti {
namespace {

namespace names = library::agents;

// Returns whether it is named. Nothing can be added to an unnamed module, which has it all.
bool requireModule(Handle module) {
  require(module.get() != nullptr, JVMTI_ERROR_NULL_POINTER);
  require(library::module.isInstance(module.get()), JVMTI_ERROR_INVALID_MODULE);
  return names::moduleName.get(module) != nullptr;
}

void getAllModules(Call& call, jint& count, jobject*& result) {
  std::vector<jobject> modules;
  const auto add = [&](const Module& module) {
    if (module.javaModule) modules.push_back(call.local(module.javaModule.get()));
  };
  const std::lock_guard lock(registry().mutex);
  for (const auto& loader : registry().loaders) {
    add(loader->tables().unnamedModule);
    std::ranges::for_each(loader->tables().modules, add);
  }
  giveAll(modules, count, result);
}

void getNamedModule(Call& call, Handle javaLoader, std::string_view package, jobject& result) {
  require(!javaLoader || library::classLoader.isInstance(javaLoader.get()),
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const Module& module = moduleOfPackage(Loader::of(javaLoader.get()), package);
  result = module.isNamed() ? call.local(module.javaModule.get()) : nullptr;
}

void addReads(Call& call, Handle module, Handle other) {
  requireModule(other);
  if (requireModule(module)) names::addReads.call(call.thread, module, other);
}

template <const LibraryMethod& kAdd>
void addForPackage(Call& call, Handle module, std::string_view package, Handle other) {
  requireModule(other);
  if (!requireModule(module)) return;
  try {
    kAdd.call(call.thread, module, Rooted(call.thread, newString(call.thread, package)), other);
  } catch (const PendingException&) {
    if (!library::illegalArgumentException.isInstance(call.thread.pendingException)) throw;
    takeException(call.thread);
    throw Failure{JVMTI_ERROR_ILLEGAL_ARGUMENT};
  }
}

void addUses(Call& call, Handle module, Class& service) {
  if (requireModule(module))
    names::addUses.call(call.thread, module, Rooted(call.thread, service.mirror));
}

void addProvides(Call& call, Handle module, Class& service, Class& provider) {
  if (requireModule(module))
    names::addProvides.call(call.thread, module, Rooted(call.thread, service.mirror),
                            Rooted(call.thread, provider.mirror));
}

void isModifiableModule(Call& /*call*/, Handle module, jboolean& result) {
  requireModule(module);
  result = JNI_TRUE;
}

}  // namespace

void addModuleFunctions(FunctionTable& table) {
  expose<getAllModules>(table.GetAllModules);
  expose<getNamedModule>(table.GetNamedModule);
  expose<addReads>(table.AddModuleReads);
  expose<addForPackage<names::addExports>>(table.AddModuleExports);
  expose<addForPackage<names::addOpens>>(table.AddModuleOpens);
  expose<addUses>(table.AddModuleUses);
  expose<addProvides>(table.AddModuleProvides);
  expose<isModifiableModule>(table.IsModifiableModule);
}

}  // namespace breve::runtime::jvmti
