// Copying within the heap while other threads may read or write. memmove is free to go byte by
// byte, and a racing reader would then see half of a reference.
#pragma once

#include <cstddef>

namespace breve {

// As memmove, for elements of two bytes or more at their own alignment. Each moves as a whole.
void copyWholeElements(std::byte* to, const std::byte* from, size_t size);

}  // namespace breve
