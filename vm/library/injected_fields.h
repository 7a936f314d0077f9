// Fields that the VM adds to classes of the library, to keep its own data in their instances.
#pragma once

#include <array>
#include <climits>
#include <string_view>

#include "vm/base/releases.h"

namespace breve {

struct InjectedField {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
  int declaredSince = INT_MAX;  // the JDK from which the class has such a field of its own

  bool isNeeded() const { return !library::since(declaredSince); }
};

inline constexpr std::array kInjectedFields = {
    InjectedField{"java/lang/Class", "vmClass", "I"},  // near address of the Class
    InjectedField{"java/lang/Class", "vmKept", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Class", "protectionDomain", "Ljava/lang/Object;", 25},
    InjectedField{"java/lang/Class", "signers", "Ljava/lang/Object;", 25},
    InjectedField{"java/lang/Class", "modifiers", "C", 25},
    InjectedField{"java/lang/Class", "primitive", "Z", 25},
    InjectedField{"java/lang/ClassLoader", "vmLoader", "J"},
    // A loader keeps its named modules alive, in a list.
    InjectedField{"java/lang/ClassLoader", "vmFirstModule", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Module", "vmNextModule", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Module", "vmModule", "J"},
    InjectedField{"java/lang/invoke/MemberName", "vmtarget", "I"},  // near Method or Field
    InjectedField{"java/lang/StackFrameInfo", "vmMethod", "I"},     // near Method
    InjectedField{"jdk/internal/vm/StackChunk", "vmWords", "Ljava/lang/Object;"},
    InjectedField{"jdk/internal/vm/StackChunk", "vmReferences", "Ljava/lang/Object;"},
    InjectedField{"jdk/internal/vm/StackChunk", "vmLocks", "Ljava/lang/Object;"},
    InjectedField{"jdk/internal/vm/StackChunk", "vmContender", "J"},
};

}  // namespace breve
