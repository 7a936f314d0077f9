#include "jit/code/code_builder.h"

#include <limits>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/code_memory.h"

namespace breve::jit {

CodeBuilder::CodeBuilder(BuildOptions options)
    : MacroAssembler(options.longBranches),
      isRelocatable_(options.isRelocatable),
      notes_(options.keepsNotes ? std::make_unique<CodeNotes>() : nullptr) {
  constexpr size_t kUsualCount = 32;
  deferred_.reserve(kUsualCount);
  gathered_.reserve(kUsualCount);
  sites_.reserve(kUsualCount);
  roots_.reserve(kUsualCount);
}

void CodeBuilder::beginSection(std::string_view title) {
  if (notes_) notes_->origins.push_back({offset(), CodeNotes::Origin::kNoInstruction, isSlowPath_});
  comment(title);
}

Operand CodeBuilder::refer(const Referent& referent) {
  const int64_t value = valueOf(referent);
  if (notes_) {
    if (std::string name = nameOf(referent); !name.empty())
      notes_->names.try_emplace(value, std::move(name));
  }
  const size_t symbol = static_cast<size_t>(Symbol::kFirstNamed) + referents_.size();
  isRelocatable_ &= symbol <= std::numeric_limits<std::underlying_type_t<Symbol>>::max();
  if (!isRelocatable_) return value;
  referents_.push_back(referent);
  return {value, static_cast<Symbol>(symbol)};
}

RootSet CodeBuilder::takeRoots() {
  const auto end = static_cast<uint32_t>(gathered_.size());
  return {std::exchange(taken_, end), end};
}

void CodeBuilder::recordSite(uint32_t returnOffset, RootSet roots, SiteKind kind) {
  for (uint32_t i = roots.start; i < roots.end; ++i) roots_.push_back(gathered_[i]);
  sites_.push_back({returnOffset, place_.siteKey, kind, static_cast<uint32_t>(roots_.size())});
}

Label CodeBuilder::addDeferred(std::string_view title, FunctionRef<void()> emit, Closure closure) {
  return deferred_.emplace_back(newLabel(), place_, title, emit, std::move(closure)).label;
}

void CodeBuilder::emitDeferred() {
  isSlowPath_ = true;
  // Deferred code may defer more.
  for (size_t i = 0; i < deferred_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const Deferred next = std::move(deferred_[i]);
    beginInstruction(next.place.bci, next.place.scope);
    setSiteKey(next.place.siteKey);
    comment(next.title);
    bind(next.label);
    next.emit();
  }
  deferred_.clear();
}

MachineCode CodeBuilder::complete() {
  if (notes_) notes_->instructionsEnd = offset();
  return finish();
}

CompiledMethod& install(Method& method, FinishedCode code) {
  Arena& arena = CodeMemory::arenaFor(method);
  CompiledMethod& compiled = *arena.make<CompiledMethod>();
  compiled.method = &method;
  compiled.frame = code.frame;
  if (!code.sites.empty()) compiled.sites = arena.copy<Site>(code.sites);
  if (!code.roots.empty()) compiled.roots = arena.copy<Root>(code.roots);
  compiled.code = installCode(code.machine, compiled);
  compiled.notes = code.notes.release();
  return compiled;
}

}  // namespace breve::jit
