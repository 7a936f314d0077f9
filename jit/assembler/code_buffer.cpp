#include "jit/assembler/code_buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cstdio>

#include "jit/assembler/emitter.h"
#include "vm/base/fatal.h"

// What asmjit knows as stderr: see CMakeLists.txt.
extern "C" {
FILE* breve_asmjit_stderr = stderr;
}

namespace breve::jit {
namespace {

// A repeated constant is usually a recent one, and a bound keeps the search from being quadratic.
constexpr size_t kConstantsSearched = 16;

// Left alone, asmjit emits nothing for an instruction that it refuses.
class FatalErrorHandler final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error /*error*/, const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    fatal(fmt::format("cannot encode an instruction: {}", message));
  }
};

}  // namespace

CodeBuffer::CodeBuffer(asmjit::BaseAssembler& assembler) : assembler_(assembler) {
  static FatalErrorHandler errorHandler;
  if (holder_.init(asmjit::Environment::host()) != asmjit::kErrorOk ||
      holder_.attach(&assembler) != asmjit::kErrorOk) {
    fatal("cannot make an assembler");
  }
  assembler.setErrorHandler(&errorHandler);
}

void CodeBuffer::clear() {
  assembler_.setOffset(0);
  labels_.clear();
  uses_.clear();
  relocations_.clear();
  constants_.clear();
  tables_.clear();
  tableEntries_.clear();
  unresolvedUses_ = 0;
  isFinished_ = false;
  fitsItsFields_ = true;
}

void CodeBuffer::resolve(FieldForm field, uint32_t site, uint32_t target) {
  auto* bytes = reinterpret_cast<std::byte*>(assembler_.bufferData());
  fitsItsFields_ &= encodeField(field, bytes + site, site, target);
}

void CodeBuffer::bind(Label label, uint32_t offset) {
  assert(!isBound(label));
  LabelState& state = labels_[static_cast<size_t>(label)];
  state.offset = offset;
  for (uint32_t use = state.lastUse; use != kNone; use = uses_[use].previous) {
    resolve(uses_[use].field, uses_[use].site, offset);
    --unresolvedUses_;
  }
}

void CodeBuffer::setDistance(FieldForm field, uint32_t site, Label target) {
  assert(static_cast<size_t>(target) < labels_.size());
  LabelState& state = labels_[static_cast<size_t>(target)];
  if (state.offset != kNone) {
    resolve(field, site, state.offset);
    return;
  }
  uses_.push_back({site, state.lastUse, field});
  state.lastUse = static_cast<uint32_t>(uses_.size() - 1);
  ++unresolvedUses_;
}

void CodeBuffer::setAddress(FieldForm field, uint32_t site, Label target) {
  relocations_.push_back({site, field, Symbol::kOwnCode, static_cast<int64_t>(target)});
}

void CodeBuffer::setDistance(FieldForm field, uint32_t site, const void* nearCode) {
  setConstant(field, site, int64_t{nearAddress(nearCode)});
}

void CodeBuffer::setConstant(FieldForm field, uint32_t site, Operand constant) {
  relocations_.push_back({site, field, constant.symbol(), constant.valueInThisRun()});
}

Label CodeBuffer::constant(uint64_t bits) {
  const size_t searched = std::min(constants_.size(), kConstantsSearched);
  for (const Constant& known : std::span(constants_).last(searched)) {
    if (known.bits == bits) return known.label;
  }
  constants_.push_back({bits, newLabel()});
  return constants_.back().label;
}

Label CodeBuffer::constants(std::span<const uint64_t> words) {
  for (const uint64_t word : words) constants_.push_back({word, newLabel()});
  return constants_[constants_.size() - words.size()].label;
}

Label CodeBuffer::table(std::span<const Label> targets) {
  // The copies of a switch come one after the other.
  if (!tables_.empty() &&
      std::ranges::equal(std::span(tableEntries_).subspan(tables_.back().firstEntry), targets))
    return tables_.back().label;
  tables_.push_back({newLabel(), static_cast<uint32_t>(tableEntries_.size())});
  tableEntries_.insert(tableEntries_.end(), targets.begin(), targets.end());
  return tables_.back().label;
}

void CodeBuffer::appendData() {
  if (constants_.empty() && tables_.empty()) return;
  while (offset() % sizeof(uint64_t) != 0) assembler_.embedUInt8(0);
  for (const Constant& constant : constants_) {
    bind(constant.label, offset());
    assembler_.embedUInt64(constant.bits);
  }
  for (const Table& table : tables_)
    bind(table.label, offset() + table.firstEntry * sizeof(uint32_t));
  for (const Label target : tableEntries_) {
    setAddress(FieldForm::kAddress32, offset(), target);
    assembler_.embedUInt32(0);
  }
}

MachineCode CodeBuffer::finish() {
  if (!std::exchange(isFinished_, true)) {
    appendData();
    if (unresolvedUses_ != 0) fatal("a branch leads to a label that was never bound");
    for (Relocation& relocation : relocations_) {
      if (relocation.symbol != Symbol::kOwnCode) continue;
      assert(isBound(static_cast<Label>(relocation.target)));
      relocation.target = offsetOf(static_cast<Label>(relocation.target));
    }
  }
  return {{reinterpret_cast<const std::byte*>(assembler_.bufferData()), offset()}, relocations_};
}

}  // namespace breve::jit
