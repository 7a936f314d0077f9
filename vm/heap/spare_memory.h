// Which of the heap's unused pages take memory. A page fault costs more than filling the page, so
// those that will soon be filled are kept, or touched in advance. The rest go back to the system.
#pragma once

#include "vm/heap/sizing.h"

namespace breve {

// What the heap will probably need.
struct Outlook {
  size_t limit;
  size_t eden;
  size_t tenured;      // by the time that the next cycle has marked
  size_t largeArrays;  // by the next young collection
  size_t awaited;      // at once, outside eden
};

// False if the time was up first. That does not count while the heap takes more than its limit.
bool releaseSpareMemory(Spaces& spaces, const Outlook& outlook, TimeIsUp timeIsUp);
void releaseAllSpareMemory(Spaces& spaces, size_t keptEden);

// Page faults would otherwise double the next pause of a program whose data is growing.
void supplyForSurvivors(Spaces& spaces, const YoungSizing& sizing, size_t limit);

}  // namespace breve
