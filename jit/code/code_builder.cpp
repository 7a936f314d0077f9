#include "jit/code/code_builder.h"

#include <utility>

#include "jit/code/code_cache.h"
#include "vm/base/arena.h"

namespace breve::jit {

CodeBuilder::CodeBuilder(BuildOptions options)
    : MacroAssembler(options.longBranches),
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

Operand CodeBuilder::constant(const Class& type) {
  return Operand::pointer(named(&type, [&] { return "class " + type.externalName(); }));
}

Operand CodeBuilder::constant(const Method& method) {
  return Operand::pointer(named(&method, [&] { return method.qualifiedName(); }));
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

CompiledMethod* CodeBuilder::install(Method& method, const FrameLayout& frame) {
  if (notes_) notes_->instructionsEnd = offset();
  Arena& arena = *method.holder->arena;
  CompiledMethod& compiled = *arena.make<CompiledMethod>();
  compiled.method = &method;
  compiled.frame = frame;
  if (!sites_.empty()) compiled.sites = arena.copy<Site>(sites_);
  if (!roots_.empty()) compiled.roots = arena.copy<Root>(roots_);
  compiled.code = installCode(*this, compiled);
  if (compiled.code.empty()) return nullptr;
  compiled.notes = notes_.release();
  return &compiled;
}

}  // namespace breve::jit
