// Stand-ins for the JVM_* functions that Breve does not have.
#pragma once

#include <string>
#include <string_view>

namespace breve::runtime {

// What calling one does.
[[noreturn]] void refuseMissingExport(std::string_view name);

// Lets libraries that are loaded from now on link to `name`. False if the system refuses.
bool supplyMissingExport(const std::string& name);

}  // namespace breve::runtime
