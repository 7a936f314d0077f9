// Fields that the VM adds to classes of the library, to keep its own data in their instances.
#pragma once

#include <array>
#include <string_view>

namespace breve {

struct InjectedField {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
};

inline constexpr std::array kInjectedFields = {
    InjectedField{"java/lang/Class", "vmClass", "I"},  // near address of the Class
    InjectedField{"java/lang/Class", "vmKept", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Class", "vmProtectionDomain", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Class", "vmSigners", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Class", "vmModifiers", "I"},  // what getModifiers has answered
    InjectedField{"java/lang/ClassLoader", "vmLoader", "J"},
    // A loader keeps its named modules alive, in a list.
    InjectedField{"java/lang/ClassLoader", "vmFirstModule", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Module", "vmNextModule", "Ljava/lang/Object;"},
    InjectedField{"java/lang/Module", "vmModule", "J"},
    InjectedField{"java/lang/invoke/MemberName", "vmtarget", "I"},  // near Method or Field
};

}  // namespace breve
