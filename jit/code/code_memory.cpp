#include "jit/code/code_memory.h"

#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/code_notes.h"
#include "jit/code/optimized_code.h"
#include "vm/base/events.h"
#include "vm/continuations/suspension_point.h"
#include "vm/heap/global_roots.h"

namespace breve::jit {
namespace {

constexpr uint32_t kSmallestChunk = 256;

bool keepsAll = false;
thread_local constinit CodeMemory* innermost = nullptr;

}  // namespace

CodeMemory::CodeMemory(const Method& method)
    : needsOwnArena_(!keepsAll && (currentCode(method) != nullptr || method.body->hasLackedRoom)),
      outer_(std::exchange(innermost, this)) {}

CodeMemory::~CodeMemory() { innermost = outer_; }

Arena& CodeMemory::arenaFor(const Method& method) {
  if (innermost == nullptr || !innermost->needsOwnArena_) return *method.source().arena;
  if (innermost->ownArena_ == nullptr)
    innermost->ownArena_ = std::make_unique<Arena>(kSmallestChunk);
  return *innermost->ownArena_;
}

void CodeMemory::keepAll() { keepsAll = true; }

void destroy(CompiledMethod& code) {
  publish(CodeFreed{code.method, code.code.data()});
  freeCode(code.code);
  if (const SuspensionPoint* point = code.suspensionPoints) freeGlobalRoot(point->codeAnchor);
  delete std::exchange(code.optimized, nullptr);
  delete std::exchange(code.notes, nullptr);
  delete code.ownArena;
}

}  // namespace breve::jit
