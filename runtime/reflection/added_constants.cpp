#include "runtime/reflection/added_constants.h"

#include <map>
#include <mutex>
#include <unordered_map>

#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/classfile/byte_reader.h"
#include "vm/model/class.h"

namespace breve::runtime {
namespace {

struct GrownPool {
  std::map<AddedConstant, uint16_t> indices;
  std::vector<const AddedConstant*> constants;
};

constinit Mutex<LockRank::kAddedConstants> poolsMutex;

std::unordered_map<const Class*, GrownPool>& pools() {
  static auto& all = *new std::unordered_map<const Class*, GrownPool>;
  return all;
}

void forgetUnloaded(const Event& event) {
  if (const auto* unloading = std::get_if<ClassUnloaded>(&event))
    pools().erase(unloading->unloaded);  // the world is stopped
}

// Walks the structures of JVMS 4.7.16 to 4.7.22. Throws ClassFileError.
class Translation {
 public:
  Translation(const Class& version, GrownPool& pool, Bytes body)
      : file_(*version.file),
        firstAdded_(version.self().file->poolSize()),
        pool_(pool),
        bytes_(body.begin(), body.end()),
        reader_(bytes_) {}

  std::vector<uint8_t> run(std::string_view attribute) {
    if (attribute == "AnnotationDefault") {
      value(0);
    } else if (attribute.ends_with("ParameterAnnotations")) {
      for (uint32_t count = reader_.u8(); count > 0; --count) annotations(false);
    } else {
      annotations(attribute.ends_with("TypeAnnotations"));
    }
    return std::move(bytes_);
  }

 private:
  [[noreturn]] static void fail() { throw ClassFileError{"java/lang/ClassFormatError", {}}; }

  void annotations(bool haveTargets) {
    for (uint32_t count = reader_.u16(); count > 0; --count) {
      if (haveTargets) skipTarget();
      annotation(0);
    }
  }

  // The targets within code are in the Code attribute, which reflection does not show.
  void skipTarget() {
    switch (reader_.u8()) {
      case 0x13:
      case 0x14:
      case 0x15: break;
      case 0x00:
      case 0x01:
      case 0x16: reader_.take(1); break;
      case 0x10:
      case 0x11:
      case 0x12:
      case 0x17: reader_.take(2); break;
      default: fail();
    }
    reader_.take(size_t{2} * reader_.u8());
  }

  void annotation(int depth) {
    constant();
    for (uint32_t count = reader_.u16(); count > 0; --count) {
      constant();
      value(depth);
    }
  }

  void value(int depth) {
    constexpr int kDeepest = 255;
    if (depth > kDeepest) fail();
    const uint8_t tag = reader_.u8();
    if (tag == '@') {
      annotation(depth + 1);
    } else if (tag == '[') {
      for (uint32_t count = reader_.u16(); count > 0; --count) value(depth + 1);
    } else {
      constant();
      if (tag == 'e') constant();
    }
  }

  void constant() {
    using enum ConstantTag;
    const auto position = static_cast<size_t>(reader_.position() - bytes_.data());
    const PoolIndex index = reader_.index();
    AddedConstant wanted{file_.tag(index), 0, {}};
    if (wanted.tag < kUtf8 || wanted.tag > kDouble ||
        firstAdded_ + pool_.constants.size() > UINT16_MAX)
      fail();
    if (wanted.tag == kUtf8) {
      wanted.text = file_.utf8(index);
    } else {
      wanted.bits = wanted.tag >= kLong ? file_.bits64(index) : file_.bits32(index);
    }
    const auto [place, isNew] =
        pool_.indices.try_emplace(wanted, firstAdded_ + pool_.constants.size());
    if (isNew) pool_.constants.push_back(&place->first);
    bytes_[position] = static_cast<uint8_t>(place->second >> 8);
    bytes_[position + 1] = static_cast<uint8_t>(place->second);
  }

  const ClassFile& file_;
  size_t firstAdded_;
  GrownPool& pool_;
  std::vector<uint8_t> bytes_;
  ByteReader reader_;
};

}  // namespace

std::optional<std::vector<uint8_t>> translateAnnotations(const Class& version,
                                                         std::string_view attribute, Bytes body) {
  static std::once_flag subscribed;
  std::call_once(subscribed, [] { subscribe(forgetUnloaded); });
  const std::scoped_lock lock(poolsMutex);
  try {
    return Translation(version, pools()[&version.self()], body).run(attribute);
  } catch (const ClassFileError&) {
    return std::nullopt;
  }
}

std::optional<AddedConstant> addedConstant(const Class& type, int32_t index) {
  if (!type.isRedefined()) return std::nullopt;
  const std::scoped_lock lock(poolsMutex);
  const std::vector<const AddedConstant*>& constants = pools()[&type].constants;
  const uint64_t position = int64_t{index} - type.file->poolSize();
  return position < constants.size() ? std::optional(*constants[position]) : std::nullopt;
}

}  // namespace breve::runtime
