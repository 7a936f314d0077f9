// The methods of java.base, in a VM that runs within this process.
#pragma once

#include <span>

#include "vm/model/member.h"

namespace breve::bench {

// Every method that has bytecode, linked and with its body. Few of them have ever run. The first
// call starts the VM on the calling thread, which stays running.
std::span<Method* const> javaBaseMethods();

}  // namespace breve::bench
