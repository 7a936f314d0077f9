#include "runtime/foreign/call_plan.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "vm/invoke/method_type.h"
#include "vm/library/foreign_names.h"

namespace breve::runtime {
namespace {

constexpr int8_t kGeneralStorage = 0;
constexpr int8_t kVectorStorage = 1;

uint32_t wordOfStorage(Object* storage) {
  const int8_t type = library::storageType.get(storage);
  const auto index = static_cast<uint32_t>(library::storageIndex.get(storage));
  if (type == kGeneralStorage) return kFirstGeneralWord + index;
  if (type == kVectorStorage) return kFirstVectorWord + index;
  if (type == kStackStorage) return kFirstStackWord + (index / sizeof(uint64_t));
  return kTargetWord + index;  // the call's own values, which the library numbers as we do
}

}  // namespace

ResultMoves::ResultMoves(Kind kind, Array* storages) : kind_(kind), count_(storages->length) {
  for (uint32_t i = 0; i < count_; ++i) words_.at(i) = wordOfStorage(storages->at(i));
}

// The buffer has room for each whole register, and may not be aligned.
template <typename Copy>
void ResultMoves::forEachInBuffer(const uint64_t* words, Copy copy) const {
  auto* place = reinterpret_cast<std::byte*>(words[kResultBufferWord]);
  for (const uint32_t word : std::span(words_).first(count_)) {
    copy(place, word);
    place += (word < kFirstVectorWord ? 1 : 2) * sizeof(uint64_t);
  }
}

void ResultMoves::fillBuffer(const uint64_t* words) const {
  forEachInBuffer(words, [&](std::byte* place, uint32_t word) {
    std::memcpy(place, &words[word], sizeof(uint64_t));
  });
}

void ResultMoves::fromJava(Slot result, uint64_t* words) const {
  if (count_ == 1) {
    words[words_[0]] = wordOf(kind_, result);
    return;
  }
  forEachInBuffer(words, [&](const std::byte* place, uint32_t word) {
    std::memcpy(&words[word], place, sizeof(uint64_t));
  });
}

CallPlan::CallPlan(Object* methodType, Array* argumentStorages, Array* resultStorages)
    : result(kindOf(returnType(descriptorOf(methodType))), resultStorages) {
  size_t next = 0;
  size_t nextSlot = 0;
  forEachParameter(descriptorOf(methodType), [&](std::string_view type) {
    const size_t slot = std::exchange(nextSlot, nextSlot + slotCount(kindOf(type)));
    Object* storage = argumentStorages->at(next++);
    if (storage == nullptr) return;  // the offset that goes with a reference
    const uint32_t word = wordOfStorage(storage);
    arguments.push_back({kindOf(type), static_cast<uint8_t>(slot), static_cast<uint16_t>(word)});
    passesArrays |= kindOf(type) == Kind::kReference;
    if (word >= kFirstStackWord)
      stackCount = std::max<size_t>(stackCount, word - kFirstStackWord + 1);
  });
  stackCount += stackCount % 2;
}

bool CallPlan::passesOnlyIntegers() const {
  if (passesArrays || !result.isAtMostAnInteger() || arguments.empty() ||
      arguments[0].word != kTargetWord || arguments.size() > 1 + kIntegerArgumentWords.size())
    return false;
  const auto rest = std::span(arguments).subspan(1);
  return std::ranges::equal(rest, std::span(kIntegerArgumentWords).first(rest.size()), {},
                            &Move::word);
}

}  // namespace breve::runtime
