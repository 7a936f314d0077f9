// A report as one HTML file that needs no other. The page holds the report's JSON, and its scripts
// make every element from that with textContent, so that no name or source text becomes markup.
#pragma once

#include <string>
#include <string_view>

namespace breve::tools {

std::string pageOf(std::string_view json);

// From the files of this folder, by way of parts.cpp.in.
extern const std::string_view kPageStart;
extern const std::string_view kPageEnd;

}  // namespace breve::tools
