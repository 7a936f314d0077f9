// Turns the bytes of a class file into a ClassFile. This file checks what makes the accessors safe
// to call: lengths, and the kinds of the constants that are linked to. The other rules of the
// format are in format_check.cpp.
#include <algorithm>
#include <cstring>
#include <memory>

#include "vm/base/arena.h"
#include "vm/base/releases.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/byte_reader.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/format_check.h"
#include "vm/classfile/hints.h"
#include "vm/classfile/modifiers.h"
#include "vm/classfile/versions.h"

namespace breve {
namespace {

constexpr uint32_t kMagic = 0xCAFEBABE;
constexpr uint16_t kPreviewMinorVersion = 0xFFFF;

std::string adviceFor(uint16_t major) {
  const library::Release* release = library::oldestReleaseFor(major);
  if (release == nullptr) return {};
  return fmt::format(". Breve runs it when JAVA_HOME names JDK {}", release->feature);
}

// Empty if this VM can run the version (JVMS 4.1).
std::string versionFault(uint16_t major, uint16_t minor, std::string_view name,
                         const ParseOptions& options) {
  const uint16_t newest = options.newestVersion;
  const auto subject = [&] {
    return fmt::format("{} (class file version {}.{})", name, major, minor);
  };
  if (major < kJava1) return subject() + " was compiled with an invalid major version";
  if (major > newest) {
    return fmt::format(
        "{} has been compiled by a more recent version of the Java Runtime (class file version "
        "{}.{}), this version of the Java Runtime only recognizes class file versions up to {}.0{}",
        name, major, minor, newest, adviceFor(major));
  }
  if (major < kJava12 || minor == 0) return {};
  if (minor != kPreviewMinorVersion) {
    return subject() + " was compiled with an invalid non-zero minor version";
  }
  if (major != newest) {
    return fmt::format(
        "{} was compiled with preview features that are unsupported. This version of the Java "
        "Runtime only recognizes preview features for class file version {}.{}",
        subject(), newest, kPreviewMinorVersion);
  }
  if (options.previewFeatures) return {};
  return "Preview features are not enabled for " + subject() +
         ". Try running with '--enable-preview'";
}

constexpr uint16_t firstVersionWith(ConstantTag tag) {
  if (tag == ConstantTag::kDynamic) return kJava11;
  return tag >= ConstantTag::kMethodHandle ? kJava7 : kJava1;
}

}  // namespace

// Scans the file once, lays the block out in scratch memory, and checks it there.
class ClassParser {
 public:
  ClassParser(Bytes bytes, const ParseOptions& options)
      : bytes_(bytes), options_(options), faults_(options.expectedName), reader_(bytes) {}

  const ClassFile& parse(Arena& arena) {
    readVersion();
    readConstants();
    readDeclarations();
    ClassFile& file = layOut();
    checkConstantLinks(file);
    checkClassLinks(file);
    finishMembers(file, file.fields_, "field");
    finishMembers(file, file.methods_, "method");
    file.hints_ = hintsOf(file, file.attributes_);
    if (options_.checkFormat) checkFormat(file, faults_);
    return *static_cast<const ClassFile*>(
        std::memcpy(arena.allocate(blockSize_), block_.get(), blockSize_));
  }

 private:
  using enum ConstantTag;
  using Extent = ClassFile::Extent;

  uint32_t offsetOf(const ByteReader& reader) const {
    return static_cast<uint32_t>(reader.position() - bytes_.data());
  }

  void readVersion() {
    const uint32_t magic = ByteReader(reader_.take(8)).u32();
    faults_.require(magic == kMagic, "Incompatible magic value {}", magic);
    header_.minorVersion_ = readU16(&bytes_[4]);
    header_.majorVersion_ = readU16(&bytes_[6]);
    std::string fault =
        versionFault(header_.majorVersion_, header_.minorVersion_, faults_.className(), options_);
    if (!fault.empty()) {
      throw ClassFileError{"java/lang/UnsupportedClassVersionError", std::move(fault)};
    }
  }

  void readConstants() {
    const uint16_t size = header_.poolSize_ = reader_.u16();
    faults_.require(size > 0, "Illegal constant pool size {}", size);
    constants_.resize(size);
    ByteReader reader = reader_;  // a local stays in registers
    for (uint32_t i = 1; i < size; ++i) {
      constants_[i] = offsetOf(reader);
      const ConstantTag tag{reader.u8()};
      if (tag == kUtf8) {
        reader.skip(reader.u16());
        continue;
      }
      reader.skip(sizeOfConstant(tag));
      if (tag == kLong || tag == kDouble) {
        faults_.require(i + 1 < size, "Invalid constant pool entry {}", i);
        ++i;
      }
    }
    reader_ = reader;
  }

  size_t sizeOfConstant(ConstantTag tag) const {
    size_t size = 0;
    switch (tag) {
      case kClass:
      case kString:
      case kMethodType: size = 2; break;
      case kMethodHandle: size = 3; break;
      case kInteger:
      case kFloat:
      case kField:
      case kMethod:
      case kInterfaceMethod:
      case kNameAndType:
      case kDynamic:
      case kInvokeDynamic: size = 4; break;
      case kLong:
      case kDouble: size = 8; break;
      case kModule:
      case kPackage:
        // These tags are refused later, once the flags have told whether the file is a module-info.
        if (header_.majorVersion_ >= kJava9) return 2;
        [[fallthrough]];
      default: faults_.fail("Unknown constant tag {}", static_cast<int>(tag));
    }
    faults_.require(header_.majorVersion_ >= firstVersionWith(tag),
                    "Class file version does not support constant tag {}", static_cast<int>(tag));
    return size;
  }

  void readDeclarations() {
    header_.flags_ = classFlags(reader_.u16(), header_.majorVersion_);
    refuseModule(header_.flags_, faults_.className());
    header_.thisClass_ = reader_.index();
    header_.superclass_ = reader_.index();
    interfaces_.resize(reader_.u16());
    for (PoolIndex& each : interfaces_) each = reader_.index();
    readMembers(fields_);
    readMembers(methods_);
    header_.attributes_ = tableAt(bytes_, reader_);
    readAttributes(reader_, [&](const Attribute& attribute) {
      if (header_.majorVersion_ >= kJava7 && spells(attribute.name, "BootstrapMethods")) {
        readBootstrapMethods(attribute.body);
      }
    });
    if (!reader_.atEnd()) {
      throwFormatError("Extra bytes at the end of class file {}", faults_.className());
    }
  }

  void readMembers(std::vector<MemberInfo>& members) {
    members.resize(reader_.u16());
    for (MemberInfo& member : members) {
      member = {.flags = {reader_.u16()},
                .name = reader_.index(),
                .descriptor = reader_.index(),
                .attributes = tableAt(bytes_, reader_)};
      readAttributes(reader_, [](const Attribute&) {});
    }
  }

  bool spells(PoolIndex index, std::string_view text) const {
    if (numberOf(index) >= constants_.size() || constants_[numberOf(index)] == 0) return false;
    ByteReader entry(bytes_.subspan(constants_[numberOf(index)]));
    return ConstantTag{entry.u8()} == kUtf8 && std::ranges::equal(entry.take(entry.u16()), text);
  }

  void readBootstrapMethods(Bytes body) {
    faults_.require(!hasBootstrapMethods_, "Multiple BootstrapMethods attributes");
    hasBootstrapMethods_ = true;
    ByteReader reader(body);
    bootstrapMethods_.resize(reader.u16());
    for (uint32_t& offset : bootstrapMethods_) {
      offset = offsetOf(reader);
      reader.index();
      reader.skip(sizeof(PoolIndex) * reader.u16());
    }
    faults_.require(reader.atEnd(), "Bad length on BootstrapMethods");
  }

  // Places the tables in order of falling alignment, so that no padding is needed.
  ClassFile& layOut() {
    blockSize_ = sizeof(ClassFile);
    const Extent constants = place(constants_);
    header_.bootstrapMethods_ = place(bootstrapMethods_);
    header_.fields_ = place(fields_);
    header_.methods_ = place(methods_);
    header_.interfaces_ = place(interfaces_);
    header_.bytes_ = place(bytes_);
    for (uint32_t& offset : constants_) offset += offset != 0 ? header_.bytes_.offset : 0;

    block_ = std::make_unique_for_overwrite<std::byte[]>(blockSize_);
    std::memcpy(block_.get(), &header_, sizeof(ClassFile));
    std::ranges::copy(constants_, rowsOf<uint32_t>(constants).begin());
    std::ranges::copy(bootstrapMethods_, rowsOf<uint32_t>(header_.bootstrapMethods_).begin());
    std::ranges::copy(fields_, rowsOf<MemberInfo>(header_.fields_).begin());
    std::ranges::copy(methods_, rowsOf<MemberInfo>(header_.methods_).begin());
    std::ranges::copy(interfaces_, rowsOf<PoolIndex>(header_.interfaces_).begin());
    std::memcpy(rowsOf<uint8_t>(header_.bytes_).data(), bytes_.data(), bytes_.size());
    return *reinterpret_cast<ClassFile*>(block_.get());
  }

  Extent place(const auto& rows) {
    const Extent extent{static_cast<uint32_t>(blockSize_), static_cast<uint32_t>(rows.size())};
    blockSize_ += std::span(rows).size_bytes();
    return extent;
  }

  template <typename T>
  std::span<T> rowsOf(Extent extent) {
    return {reinterpret_cast<T*>(block_.get() + extent.offset), extent.count};
  }

  void checkConstantLinks(const ClassFile& file) const {
    for (uint32_t i = 1; i < file.poolSize(); ++i) {
      const auto index = static_cast<PoolIndex>(i);
      const auto expect = [&](uint32_t offset, ConstantTag expected) {
        const PoolIndex link = file.link(index, offset);
        faults_.require(file.tag(link) == expected, "Invalid constant pool index {}",
                        numberOf(link));
      };
      switch (const ConstantTag tag = file.tag(index)) {
        case kNameAndType: expect(3, kUtf8); [[fallthrough]];
        case kClass:
        case kString:
        case kMethodType: expect(1, kUtf8); break;
        case kField:
        case kMethod:
        case kInterfaceMethod:
          expect(1, kClass);
          expect(3, kNameAndType);
          break;
        case kDynamic:
        case kInvokeDynamic:
          expect(3, kNameAndType);
          faults_.require(hasBootstrapMethods_, "Missing BootstrapMethods attribute");
          faults_.require(file.u16(index, 1) < bootstrapMethods_.size(),
                          "Short length on BootstrapMethods");
          break;
        case kMethodHandle: checkHandleLink(file, index); break;
        case kModule:
        case kPackage: faults_.fail("Unknown constant tag {}", static_cast<int>(tag));
        default: break;
      }
    }
  }

  // JVMS 4.4.8
  void checkHandleLink(const ClassFile& file, PoolIndex index) const {
    using enum ReferenceKind;
    const auto [kind, member] = file.methodHandle(index);
    faults_.require(kind >= kGetField && kind <= kInvokeInterface,
                    "Bad method handle kind at constant pool index {}", numberOf(index));
    ConstantTag expected = kind <= kPutStatic ? kField : kMethod;
    const bool takesEither =
        (kind == kInvokeStatic || kind == kInvokeSpecial) && file.majorVersion() >= kJava8;
    if (kind == kInvokeInterface || (takesEither && file.tag(member) == kInterfaceMethod)) {
      expected = kInterfaceMethod;
    }
    faults_.require(file.tag(member) == expected, "Invalid constant pool index {}",
                    numberOf(member));
  }

  void checkClassLinks(const ClassFile& file) {
    faults_.require(file.tag(file.thisClass()) == kClass,
                    "Invalid this class index {} in constant pool", numberOf(file.thisClass()));
    faults_ = FormatFaults(file.name());
    const PoolIndex superclass = file.superclass();
    faults_.require(superclass == PoolIndex::kNone ? file.name() == "java/lang/Object"
                                                   : file.tag(superclass) == kClass,
                    "Invalid superclass index {}", numberOf(superclass));
    for (const PoolIndex each : file.interfaces()) {
      faults_.require(file.tag(each) == kClass, "Interface name has bad constant pool index {}",
                      numberOf(each));
    }
  }

  void finishMembers(const ClassFile& file, Extent members, std::string_view noun) {
    const bool areFields = noun == "field";
    for (MemberInfo& member : rowsOf<MemberInfo>(members)) {
      faults_.require(file.tag(member.name) == kUtf8, "Invalid constant pool index {} for {} name",
                      numberOf(member.name), noun);
      faults_.require(file.tag(member.descriptor) == kUtf8,
                      "Invalid constant pool index {} for {} signature",
                      numberOf(member.descriptor), noun);
      member.flags =
          areFields ? fieldFlags(member.flags.bits)
                    : methodFlags(member.flags.bits, file.utf8(member.name), file.majorVersion());
      member.hints = hintsOf(file, member.attributes);
    }
  }

  Hints hintsOf(const ClassFile& file, AttributeTable table) const {
    if (!options_.honourHints) return {};
    const std::optional<Bytes> annotations = file.attribute(table, "RuntimeVisibleAnnotations");
    return annotations ? readHints(file, *annotations) : Hints{};
  }

  Bytes bytes_;
  const ParseOptions& options_;
  FormatFaults faults_;
  ByteReader reader_;

  ClassFile header_;
  std::vector<uint32_t> constants_;  // each entry's offset; 0 for an unusable one
  std::vector<uint32_t> bootstrapMethods_;
  bool hasBootstrapMethods_ = false;
  std::vector<PoolIndex> interfaces_;
  std::vector<MemberInfo> fields_;
  std::vector<MemberInfo> methods_;

  std::unique_ptr<std::byte[]> block_;  // NOLINT(modernize-avoid-c-arrays): left uninitialized
  size_t blockSize_ = 0;
};

const ClassFile& ClassFile::join(Bytes tables, Bytes bytes, Arena& arena) {
  auto* block = static_cast<uint8_t*>(arena.allocate(tables.size() + bytes.size()));
  std::ranges::copy(bytes, std::ranges::copy(tables, block).out);
  return *reinterpret_cast<const ClassFile*>(block);
}

const ClassFile& ClassFile::parse(Bytes bytes, Arena& arena, const ParseOptions& options) {
  return ClassParser(bytes, options).parse(arena);
}

}  // namespace breve
