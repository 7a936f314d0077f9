// Where a compiler puts the data that is needed just as long as its code: the CompiledMethod, its
// tables and its cells.
//
// A method's first code uses its class's arena, which is cheapest. Later code may be made and freed
// without end, so it gets an arena of its own, which is freed with it.
#pragma once

#include <memory>

#include "jit/code/compiled_method.h"
#include "vm/base/arena.h"

namespace breve::jit {

// Spans one compilation, on the thread that compiles.
class CodeMemory {
 public:
  explicit CodeMemory(const Method& method);
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  ~CodeMemory();

  // For the compiler that works on `method`.
  static Arena& arenaFor(const Method& method);

  // Without this, the memory goes with the compilation that failed.
  void giveTo(CompiledMethod& code) { code.ownArena = ownArena_.release(); }

  // For one who reads a CompiledMethod after it is destroyed: from now on, all use their class's.
  static void keepAll();

 private:
  const bool needsOwnArena_;
  CodeMemory* const outer_;
  std::unique_ptr<Arena> ownArena_;
};

// Frees the code and all that it owns. No thread runs it or will return to it.
void destroy(CompiledMethod& code);

}  // namespace breve::jit
