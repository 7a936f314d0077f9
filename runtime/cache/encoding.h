// Numbers and texts in an entry, as this CPU stores them. Only the build that wrote an entry reads
// it, and only after its checksum has matched, so a reader trusts what it finds.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace breve::runtime {

class Encoder {
 public:
  template <typename T>
  void put(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    append({reinterpret_cast<const uint8_t*>(&value), sizeof(T)});
  }
  void putCount(size_t count) { put(static_cast<uint32_t>(count)); }
  void putBytes(std::span<const uint8_t> bytes) {
    putCount(bytes.size());
    append(bytes);
  }
  void putText(std::string_view text) {
    putBytes({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
  }
  void append(std::span<const uint8_t> bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
};

// What it returns points into the bytes that it was given.
class Decoder {
 public:
  explicit Decoder(std::span<const uint8_t> bytes) : rest_(bytes) {}

  template <typename T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }
  uint32_t getCount() { return get<uint32_t>(); }
  std::span<const uint8_t> getBytes() { return take(getCount()); }
  std::string_view getText() {
    const std::span<const uint8_t> bytes = getBytes();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  std::span<const uint8_t> take(size_t size) {
    assert(size <= rest_.size());
    const std::span<const uint8_t> taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  bool atEnd() const { return rest_.empty(); }

 private:
  std::span<const uint8_t> rest_;
};

}  // namespace breve::runtime
