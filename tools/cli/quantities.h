// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace breve::tools {

std::string duration(uint64_t microseconds);                  // "4.2 ms", "317 ms", "2.45 s"
std::string memory(uint64_t bytes);                           // "41 MiB"
std::string share(uint64_t part, uint64_t whole);             // "12.5%"
std::string grouped(uint64_t number);                         // "1,250,000"
std::string counted(uint64_t number, std::string_view noun);  // "1 call", "2,000 calls"

}  // namespace breve::tools
