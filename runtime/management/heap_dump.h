// Heap dumps in the HPROF format, which the usual analyzers read.
//
// A dump holds what is reachable, through weak references too. It is written while the world is
// stopped, in a few MiB and one bit for each word of the heap.
#pragma once

#include <string>

#include "runtime/management/dump_file.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

struct DumpOrder {
  std::string path;
  bool collectsFirst = true;  // so that what is only weakly reachable is gone
  uint32_t gzipLevel = 0;
};

// Returns a line that says how large the file is and how long it took. Throws DumpError.
std::string dumpHeap(Thread& thread, const DumpOrder& order);

}  // namespace breve::runtime
