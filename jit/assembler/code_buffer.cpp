#include "jit/assembler/code_buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cstring>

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
  size_ = kNone;
  fitsItsFields_ = true;
}

void CodeBuffer::resolve(Field field, uint32_t site, uint32_t target) {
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

void CodeBuffer::setDistance(Field field, uint32_t site, Label target) {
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

void CodeBuffer::setAddress(Field field, uint32_t site, Label target) {
  relocations_.push_back({site, target, 0, field});
}

void CodeBuffer::setDistance(Field field, uint32_t site, const void* nearCode) {
  relocations_.push_back({site, Label::kNone, nearAddress(nearCode), field});
}

Label CodeBuffer::constant(uint64_t bits) {
  const size_t searched = std::min(constants_.size(), kConstantsSearched);
  for (const Constant& known : std::span(constants_).last(searched)) {
    if (known.bits == bits) return known.label;
  }
  constants_.push_back({bits, newLabel()});
  return constants_.back().label;
}

Label CodeBuffer::table(std::span<const Label> targets) {
  tables_.push_back({newLabel(), static_cast<uint32_t>(tableEntries_.size())});
  tableEntries_.insert(tableEntries_.end(), targets.begin(), targets.end());
  return tables_.back().label;
}

size_t CodeBuffer::finish() {
  if (size_ != kNone) return size_;
  size_ = offset();
  if (!constants_.empty() || !tables_.empty()) {
    size_ = asmjit::Support::alignUp(size_, sizeof(uint64_t));
  }
  for (const Constant& constant : constants_) {
    bind(constant.label, size_);
    size_ += sizeof(uint64_t);
  }
  for (const Table& table : tables_) bind(table.label, size_ + table.firstEntry * sizeof(uint32_t));
  size_ += tableEntries_.size() * sizeof(uint32_t);
  if (unresolvedUses_ != 0) fatal("a branch leads to a label that was never bound");
  return size_;
}

void CodeBuffer::copyTo(std::byte* destination) const {
  assert(size_ != kNone);
  if (!fitsItsFields_) fatal("a branch does not reach its target");
  const uint32_t start = nearAddress(destination);
  std::copy_n(reinterpret_cast<const std::byte*>(assembler_.bufferData()), offset(), destination);
  std::fill(destination + offset(), destination + size_, std::byte{0});

  for (const Constant& constant : constants_) {
    std::memcpy(destination + offsetOf(constant.label), &constant.bits, sizeof(constant.bits));
  }
  auto* entry = reinterpret_cast<uint32_t*>(destination + size_) - tableEntries_.size();
  for (const Label target : tableEntries_) {
    assert(isBound(target));
    *entry++ = start + offsetOf(target);
  }
  for (const auto& [site, label, address, field] : relocations_) {
    const uint32_t target = label == Label::kNone ? address : start + offsetOf(label);
    if (!encodeField(field, destination + site, start + site, target)) {
      fatal("a call does not reach its target");
    }
  }
}

}  // namespace breve::jit
