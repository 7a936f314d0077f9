// A macro assembler that also gathers what a CompiledMethod holds: sites, their roots, and notes.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/code_notes.h"
#include "jit/code/compiled_method.h"

namespace breve::jit {

// The roots that were added between two calls of takeRoots.
struct RootSet {
  uint32_t start = 0;
  uint32_t end = 0;
};

struct BuildOptions {
  bool keepsNotes = false;
  bool longBranches = false;
};

class CodeBuilder : public MacroAssembler {
 public:
  explicit CodeBuilder(BuildOptions options = {});

  // Sites and notes are of this instruction from here on.
  void beginInstruction(uint32_t bci) {
    bci_ = bci;
    if (notes_) notes_->origins.push_back({offset(), bci, isSlowPath_});
  }
  // For code that belongs to no instruction.
  void beginSection(std::string_view title);
  void comment(std::string_view text) {
    if (notes_) notes_->comments.push_back({offset(), std::string(text)});
  }

  // Addresses of metadata enter the code through these, so that a listing can name them.
  Operand constant(const Class& type);
  Operand constant(const Method& method);
  template <typename Namer>
  const void* named(const void* address, Namer name) {
    if (notes_) notes_->names.try_emplace(reinterpret_cast<uint64_t>(address), name());
    return address;
  }

  void addRoot(Root root) { gathered_.push_back(root); }
  RootSet takeRoots();
  void recordSite(uint32_t returnOffset, RootSet roots, SiteKind kind = SiteKind::kCall);
  // The operation just emitted throws NullPointerException if it faults.
  void recordNullCheck() { recordSite(offset(), {}, SiteKind::kNullCheck); }

  // Code that `emit` will put behind the method, out of the way. Returns its label.
  Label defer(std::string_view title, std::function<void()> emit);
  void emitDeferred();

  // Null if the code cache is full, or if the branches do not reach (see fitsItsBranches).
  CompiledMethod* install(Method& method, const FrameLayout& frame);

 private:
  struct Deferred {
    Label label;
    uint32_t bci;
    std::string_view title;
    std::function<void()> emit;
  };

  uint32_t bci_ = 0;
  bool isSlowPath_ = false;
  std::vector<Deferred> deferred_;
  std::vector<Root> gathered_;
  uint32_t taken_ = 0;
  std::vector<Site> sites_;
  std::vector<Root> roots_;
  std::unique_ptr<CodeNotes> notes_;
};

}  // namespace breve::jit
