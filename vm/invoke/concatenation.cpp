// A string concatenation becomes one method in java.lang, which makes the same calls of the
// library's helper as the method handles of StringConcatFactory would.
#include <algorithm>
#include <string>
#include <vector>

#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classfile/class_writer.h"
#include "vm/invoke/method_type.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/bootstrap_names.h"

namespace breve {
namespace {

constexpr std::string_view kObject = "Ljava/lang/Object;";
constexpr std::string_view kString = "Ljava/lang/String;";
constexpr char kArgumentTag = 1;
constexpr char kConstantTag = 2;
// Keeps the method and its constant pool far below their limits.
constexpr size_t kMostPieces = 400;

struct Piece {
  std::string_view type;  // as the method takes it; empty for a constant
  uint32_t local = 0;
  std::string_view text;  // of a constant

  bool isConstant() const { return type.empty(); }
  // Whether the helper takes it as a String.
  bool isText() const { return isConstant() || type == kObject || type == "F" || type == "D"; }
};

std::vector<Piece> parametersOf(std::string_view descriptor) {
  std::vector<Piece> parameters;
  uint32_t local = 0;
  forEachParameter(descriptor, [&](std::string_view type) {
    if (kindOf(type) == Kind::kReference) type = kObject;
    if (type == "B" || type == "S") type = "I";
    parameters.push_back({.type = type, .local = local});
    local += slotCount(kindOf(type));
  });
  return parameters;
}

// Nothing unless the recipe uses each parameter and constant once, and the constants are strings.
std::optional<std::vector<Piece>> readRecipe(const DynamicSite& site,
                                             std::span<const Piece> parameters) {
  const ClassFile& file = *site.caller.file;
  const auto isString = [&](PoolIndex index) { return file.tag(index) == ConstantTag::kString; };
  if (site.arguments.empty() || !std::ranges::all_of(site.arguments, isString)) return std::nullopt;
  std::span<const PoolIndex> constants = site.arguments.subspan(1);
  std::vector<Piece> pieces;
  for (std::string_view rest = file.text(site.arguments[0]); !rest.empty();) {
    size_t length = 1;
    if (rest[0] == kArgumentTag) {
      if (parameters.empty()) return std::nullopt;
      pieces.push_back(parameters.front());
      parameters = parameters.subspan(1);
    } else if (rest[0] == kConstantTag) {
      if (constants.empty()) return std::nullopt;
      pieces.push_back({.text = file.text(constants.front())});
      constants = constants.subspan(1);
    } else {
      length = std::min({rest.find(kArgumentTag), rest.find(kConstantTag), rest.size()});
      pieces.push_back({.text = rest.substr(0, length)});
    }
    rest.remove_prefix(length);
    if (pieces.size() > kMostPieces) return std::nullopt;
  }
  if (!parameters.empty() || !constants.empty()) return std::nullopt;
  return pieces;
}

class ConcatenationWriter {
 public:
  static constexpr std::string_view kName = "java/lang/String$$StringConcat";

  std::vector<uint8_t> write(std::span<const Piece> parameters, std::span<const Piece> pieces) {
    constexpr uint32_t kMaxStack = 6;
    constexpr uint32_t kTemporarySlots = 3;
    std::string descriptor = "(";
    for (const Piece& parameter : parameters) descriptor += parameter.type;
    descriptor.append(kObject).append(")").append(kString);  // the appendix is not used
    const uint32_t slots = parameterSlots(descriptor);

    const auto isObject = [](const Piece& piece) {
      return piece.isConstant() || piece.type == kObject;
    };
    if (pieces.size() == 2 && std::ranges::all_of(pieces, isObject)) {
      for (const Piece& piece : pieces) push(piece);
      help("simpleConcat", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/String;");
    } else {
      for (const Piece& parameter : parameters) turnIntoText(parameter);
      join(pieces, slots);
    }
    writer_.returnValue(Kind::kReference);
    writer_.addMethod(AccessFlags::kStatic, {"concat", descriptor}, kMaxStack,
                      slots + kTemporarySlots);
    return writer_.finish();
  }

 private:
  void help(std::string_view name, std::string_view descriptor) {
    writer_.invoke(Opcode::kInvokestatic, library::bootstrap::kConcatenationHelper,
                   {name, descriptor});
  }

  void turnIntoText(const Piece& parameter) {
    if (!parameter.isText()) return;
    writer_.load(kindOf(parameter.type), parameter.local);
    const std::string descriptor =
        std::string("(").append(parameter.type).append(")").append(kString);
    if (parameter.type == kObject) {
      help("stringOf", descriptor);
    } else {
      writer_.invoke(Opcode::kInvokestatic, library::string.name(), {"valueOf", descriptor});
    }
    writer_.store(Kind::kReference, parameter.local);
  }

  // Returns the type that it has on the stack.
  std::string push(const Piece& piece) {
    const std::string_view type = piece.isText() ? kString : piece.type;
    if (piece.isConstant()) {
      writer_.pushString(piece.text);
    } else {
      writer_.load(kindOf(type), piece.local);
    }
    return std::string(type);
  }

  // The helper's word of length and coder stays on the stack throughout.
  void join(std::span<const Piece> pieces, uint32_t buffer) {
    help("initialCoder", "()J");
    for (const Piece& piece : pieces) help("mix", "(J" + push(piece) + ")J");
    writer_.emit(Opcode::kDup2);
    help("newArray", "(J)[B");
    writer_.store(Kind::kReference, buffer);
    for (size_t left = pieces.size(); left > 0;) {
      writer_.load(Kind::kReference, buffer);
      const std::string type = push(pieces[--left]);
      const bool hasPrefix = left > 0 && pieces[left - 1].isConstant();
      writer_.pushString(hasPrefix ? pieces[--left].text : "");
      help("prepend", "(J[B" + type + "Ljava/lang/String;)J");
    }
    writer_.store(Kind::kLong, buffer + 1);
    writer_.load(Kind::kReference, buffer);
    writer_.load(Kind::kLong, buffer + 1);
    help("newString", "([BJ)Ljava/lang/String;");
  }

  ClassWriter writer_{kName};
};

}  // namespace

std::optional<CallTarget> linkConcatenation(Thread& thread, const DynamicSite& site) {
  if (resolveMethodType(thread, site.caller.self(), site.wanted.descriptor).result !=
      library::string.ifLoaded()) {
    return std::nullopt;
  }
  const std::vector<Piece> parameters = parametersOf(site.wanted.descriptor);
  const auto pieces = readRecipe(site, parameters);
  if (!pieces) return std::nullopt;

  Class& type = defineClass(thread, Loader::boot(),
                            {.bytes = ConcatenationWriter().write(parameters, *pieces),
                             .source = site.caller.externalName(),
                             .hidden = true});
  const Rooted mirror(thread, type.mirror);
  initialize(thread, type);
  // The appendix keeps the class loaded for as long as the caller is.
  return CallTarget{.method = type.methods.data(),
                    .appendix = keepWithClass(thread, site.caller, mirror)};
}

}  // namespace breve
