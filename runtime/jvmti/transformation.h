// Letting agents rewrite class files, as they load and later.
#pragma once

#include <optional>

#include "vm/classes/loader.h"
#include "vm/model/host.h"

namespace breve::runtime::jvmti {

// See Host.
std::optional<TransformedClass> transformClass(Thread& thread, Loader& loader,
                                               std::string_view name, Bytes bytes,
                                               Handle protectionDomain);

}  // namespace breve::runtime::jvmti
