// What the library's internal packages ask about the VM: SystemProps, VM, VMSupport, CDS and
// CgroupMetrics.
#include <fmt/format.h>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/process/configuration.h"
#include "runtime/process/properties.h"
#include "vm/base/clocks.h"
#include "vm/library/boot_names.h"

namespace breve::runtime {
namespace {

Array* newPlatformStrings(Thread& thread, std::span<const std::string> texts) {
  return newArrayFrom(thread, library::string, texts, newPlatformString);
}

Array* vmProperties(Thread& thread) {
  std::vector<std::string> namesAndValues;
  for (const auto& [name, value] : systemProperties()) {
    namesAndValues.insert(namesAndValues.end(), {name, value});
  }
  return newPlatformStrings(thread, namesAndValues);
}

Array* runtimeArguments(Thread& thread) {
  return newPlatformStrings(thread, configuration().options.inputArguments);
}

int64_t nanoTimeAdjustment(Thread& /*thread*/, int64_t second) { return nanosecondsSince(second); }

Object* initAgentProperties(Thread& thread, Handle properties) {
  const auto put = [&](const std::string& name, const std::string& value) {
    const Rooted key(thread, newPlatformString(thread, name));
    const Rooted text(thread, newPlatformString(thread, value));
    library::setProperty.callVirtual<Object*>(thread, properties, key, text);
  };
  const Options& options = configuration().options;
  put("sun.java.command", std::string(options.command()));
  put("sun.jvm.flags", "");
  put("sun.jvm.args", fmt::format("{}", fmt::join(options.inputArguments, " ")));
  return properties.get();
}

Object* temporaryDirectory(Thread& thread) { return newPlatformString(thread, "/tmp"); }

bool usesContainerSupport(Thread& /*thread*/) { return settings.containerSupport; }

bool isPreviewEnabled(Thread& /*thread*/) { return settings.previewFeatures; }

template <auto kAnswer>
auto always(Thread& /*thread*/) {
  return kAnswer;
}

void refuseArchive(Thread& thread) {
  raise(thread, library::unsupportedOperationException,
        "Breve does not support HotSpot's class data archives");
}

const Builtins propertyBuiltins{"jdk/internal/util/SystemProps$Raw",
                                {builtin<vmProperties>("vmProperties")}};

const Builtins vmBuiltins{
    "jdk/internal/misc/VM",
    {noOperation("initialize"), builtin<runtimeArguments>("getRuntimeArguments"),
     builtin<nanoTimeAdjustment>("getNanoTimeAdjustment")}};

const Builtins managementBuiltins{"sun/management/VMManagementImpl",
                                  {builtin<runtimeArguments>("getVmArguments0")}};

const Builtins supportBuiltins{"jdk/internal/vm/VMSupport",
                               {builtin<initAgentProperties>("initAgentProperties"),
                                builtin<temporaryDirectory>("getVMTemporaryDirectory")}};

// The library builds all afresh but the module graph, which runtime/cache puts in place beforehand.
const Builtins archiveBuiltins{
    "jdk/internal/misc/CDS",
    {builtin<always<false>>("isDumpingClassList0"), builtin<always<false>>("isDumpingArchive0"),
     builtin<always<false>>("isSharingEnabled0"), builtin<always<0>>("getCDSConfigStatus"),
     builtin<always<false>>("needsClassInitBarrier0"),
     builtin<always<int64_t{0}>>("getRandomSeedForDumping"), noOperation("initializeFromArchive"),
     builtin<refuseArchive>("logLambdaFormInvoker"), noOperation("defineArchivedModules"),
     builtin<refuseArchive>("dumpClassList"), builtin<refuseArchive>("dumpDynamicArchive")}};

const Builtins continuationBuiltins{"jdk/internal/vm/ContinuationSupport",
                                    {builtin<always<true>>("isSupported0")}};

const Builtins linkerBuiltins{"jdk/internal/vm/ForeignLinkerSupport",
                              {builtin<always<true>>("isSupported0")}};

const Builtins previewBuiltins{"jdk/internal/misc/PreviewFeatures",
                               {builtin<isPreviewEnabled>("isPreviewEnabled")}};

const Builtins containerBuiltins{"jdk/internal/platform/CgroupMetrics",
                                 {builtin<usesContainerSupport>("isUseContainerSupport"),
                                  builtin<usesContainerSupport>("isContainerized0")}};

}  // namespace
}  // namespace breve::runtime
