// An agent's manifest is often written by hand. HotSpot reads it more leniently than
// java.util.jar.Manifest does: the last line needs no line end, and a line may have any length.
#pragma once

#include <string>
#include <string_view>

namespace breve::runtime {

// The first value of that name in the main section, without the blanks around it. Empty if there is
// none. Case does not matter in names.
std::string mainAttribute(std::string_view manifest, std::string_view name);

}  // namespace breve::runtime
