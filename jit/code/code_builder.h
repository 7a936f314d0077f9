// A macro assembler that also gathers what a CompiledMethod holds: sites, their roots, and notes.
#pragma once

#include <array>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/code_notes.h"
#include "jit/code/compiled_method.h"
#include "jit/code/referent.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

// The roots that were added between two calls of takeRoots.
struct RootSet {
  uint32_t start = 0;
  uint32_t end = 0;
};

struct BuildOptions {
  bool keepsNotes = false;
  bool longBranches = false;
  bool isRelocatable = false;  // so that it can be saved
};

class CodeBuilder : public MacroAssembler {
 public:
  explicit CodeBuilder(BuildOptions options = {});

  // Sites and notes are of this instruction from here on.
  void beginInstruction(uint32_t bci, uint32_t scope = 0) {
    place_ = {bci, scope, bci};
    if (notes_) notes_->origins.push_back({offset(), bci, isSlowPath_, scope});
  }
  // What the instruction's sites hold in place of its bci.
  void setSiteKey(uint32_t key) { place_.siteKey = key; }
  CodeNotes* notes() const { return notes_.get(); }
  // For code that belongs to no instruction.
  void beginSection(std::string_view title);
  void comment(std::string_view text) {
    if (notes_) notes_->comments.push_back({offset(), std::string(text)});
  }
  void commentOn(const Field& field) {
    if (notes_) comment("field " + field.holder->externalName().append(".").append(field.name()));
  }

  template <std::invocable Writer>
  void comment(Writer write) {
    if (notes_) comment(write());
  }

  // All that differs from run to run enters the code through these, so that a listing can name it
  // and saved code can be relocated.
  Operand refer(const Referent& referent);
  Operand constant(const Class& type) { return refer(referent::ClassAddress{&type}); }
  Operand constant(const Method& method) { return refer(referent::MethodAddress{&method}); }
  // Code that holds any other address cannot be saved.
  template <typename Namer>
  const void* named(const void* address, Namer name) {
    isRelocatable_ = false;
    if (notes_) notes_->names.try_emplace(reinterpret_cast<uint64_t>(address), name());
    return address;
  }
  bool isRelocatable() const { return isRelocatable_; }
  // By the index of their symbols.
  std::vector<Referent> takeReferents() { return std::move(referents_); }

  void addRoot(Root root) { gathered_.push_back(root); }
  RootSet takeRoots();
  void recordSite(uint32_t returnOffset, RootSet roots, SiteKind kind = SiteKind::kCall);
  // The operation just emitted throws NullPointerException if it faults.
  void recordNullCheck() { recordSite(offset(), {}, SiteKind::kNullCheck); }

  // Code that `emit` will put behind the method, out of the way. Returns its label.
  template <typename Emit>
  Label defer(std::string_view title, Emit emit) {
    auto* kept = std::pmr::polymorphic_allocator<>(&memory_).new_object<Emit>(std::move(emit));
    const auto destroy = [](void* closure) { static_cast<Emit*>(closure)->~Emit(); };
    return addDeferred(title, *kept, {kept, destroy});
  }
  void emitDeferred();

  // Finishes the code and the notes. Nothing may be emitted afterwards.
  MachineCode complete();
  std::span<const Site> sites() const { return sites_; }
  std::span<const Root> roots() const { return roots_; }
  std::unique_ptr<CodeNotes> takeNotes() { return std::move(notes_); }

 private:
  using Closure = std::unique_ptr<void, void (*)(void*)>;

  struct Place {
    uint32_t bci = 0;
    uint32_t scope = 0;
    uint32_t siteKey = 0;
  };

  struct Deferred {
    Label label;
    Place place;
    std::string_view title;
    FunctionRef<void()> emit;
    Closure closure;  // what `emit` refers to
  };

  // Spares a method of ordinary size a dozen calls of malloc.
  static constexpr size_t kOwnMemory = 8192;

  Label addDeferred(std::string_view title, FunctionRef<void()> emit, Closure closure);

  Place place_;
  bool isSlowPath_ = false;
  bool isRelocatable_;
  std::vector<Referent> referents_;
  std::array<std::byte, kOwnMemory> ownMemory_;
  std::pmr::monotonic_buffer_resource memory_{ownMemory_.data(), ownMemory_.size()};
  std::pmr::vector<Deferred> deferred_{&memory_};
  std::pmr::vector<Root> gathered_{&memory_};
  uint32_t taken_ = 0;
  std::pmr::vector<Site> sites_{&memory_};
  std::pmr::vector<Root> roots_{&memory_};
  std::unique_ptr<CodeNotes> notes_;
};

// What a compiler hands over.
struct FinishedCode {
  MachineCode machine;
  FrameLayout frame;
  std::span<const Site> sites;
  std::span<const Root> roots = {};
  std::unique_ptr<CodeNotes> notes = {};
};

// Throws CodeCacheFull.
CompiledMethod& install(Method& method, FinishedCode code);

}  // namespace breve::jit
