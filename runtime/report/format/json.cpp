#include "runtime/report/format/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "runtime/report/format/consistency.h"
#include "runtime/report/format/kind.h"

namespace breve::runtime::report {
namespace {

using Json = nlohmann::json;

// Members<T>::visit shows each member of a T, with its name, to a visitor.
template <typename T>
struct Members;

#define BREVE_MEMBER(name) visitor(#name, object.name);
#define BREVE_MEMBERS(Type, ...)                                           \
  template <>                                                              \
  struct Members<Type> {                                                   \
    static void visit(auto& object, auto visitor) {                        \
      NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(BREVE_MEMBER, __VA_ARGS__)) \
    }                                                                      \
  }

BREVE_MEMBERS(Bytecode, bci, line, text);
BREVE_MEMBERS(Source, path, firstLine, lines);
BREVE_MEMBERS(Instruction, offset, text, attText, label, comments, scope, bci, slowPath, samples);
BREVE_MEMBERS(Inlining, parent, bci, method, refusal);
BREVE_MEMBERS(CodePlace, scope, bci);
BREVE_MEMBERS(Verdict, place, pass, text, missed, obstacle);
BREVE_MEMBERS(Compilation, tier, reason, time, duration, size, samples, instructions, inlining,
              verdicts);
BREVE_MEMBERS(Deoptimization, time, method, bci, line, cause, explanation, count);
BREVE_MEMBERS(Receiver, type, target, calls);
BREVE_MEMBERS(Transition, time, state, receiver, target, tier);
BREVE_MEMBERS(Site, bci, line, instruction, state, dispatch, slot, target, receivers, otherCalls,
              samples, history);
BREVE_MEMBERS(Method, holder, name, descriptor, parameters, library, samples, samplesWithCallees,
              compilations, deoptimizations, inlinedInto, sites, notCompiled, module, origin,
              sourceFile, bytecode, source);
BREVE_MEMBERS(StackNode, parent, method, samples);
BREVE_MEMBERS(Collection, time, duration, full);
BREVE_MEMBERS(Cycle, time, duration, cause, usedBefore, usedAfter);
BREVE_MEMBERS(Constant, index, tag, text);
BREVE_MEMBERS(Field, offset, size, type, name, holder);
BREVE_MEMBERS(ReferenceRun, offset, count);
BREVE_MEMBERS(Slot, method, supplier, remark);
BREVE_MEMBERS(InterfaceTable, name, slots);
BREVE_MEMBERS(Class, name, declaration, origin, interface, instanceSize, constants, fields,
              staticFields, references, vtable, interfaceTables, slotless);
BREVE_MEMBERS(Run, program, jdk, topTier, inlineCaches, usesCache, reachedMain, exitStatus,
              countedCalls, wallTime, cpuTime, compileTime, collectTime, samples, timelineStep,
              timeline, methods, siteStates, stacks, collections, cycles, classes, similarClasses,
              classFailure, listingFailure);
BREVE_MEMBERS(Measurement, wallTime, cpuTime, peakMemory, compileTime, collectTime);
BREVE_MEMBERS(Configuration, name, options, measurements, profile, failure, errors);
BREVE_MEMBERS(Comparison, arguments, configurations, exitStatus, threw, errors, outputIgnored,
              disagreements);
BREVE_MEMBERS(Report, run, comparison);

template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Map = requires { typename T::mapped_type; };
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

// Class files write NUL in two bytes, and a supplementary character as two surrogates (JVMS 4.4.7).
std::string standardUtf8(std::string_view text) {
  std::string result;
  for (size_t at = 0; (at = text.find_first_of("\xc0\xed")) != std::string_view::npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at);
    const auto byte = [&](size_t i) -> uint32_t { return static_cast<uint8_t>(text[i]); };
    if (text.starts_with("\xc0\x80")) {
      result += '\0';
      text.remove_prefix(2);
    } else if (text.size() >= 6 && byte(1) >> 4 == 0xa && byte(3) == 0xed && byte(4) >> 4 == 0xb) {
      const uint32_t plane = (byte(1) & 0xf) + 1;
      for (const uint32_t next : {0xf0 | plane >> 2, 0x80 | (plane & 3) << 4 | (byte(2) >> 2 & 0xf),
                                  0x80 | (byte(2) & 3) << 4 | (byte(4) & 0xf), byte(5)}) {
        result += static_cast<char>(next);
      }
      text.remove_prefix(6);
    } else {
      result += text[0];
      text.remove_prefix(1);
    }
  }
  return result.append(text);
}

template <typename T>
bool isOmitted(const T& value) {
  if constexpr (Optional<T> || std::integral<T>) {
    return !value;
  } else if constexpr (std::is_aggregate_v<T>) {
    return false;
  } else {
    return value.empty();
  }
}

void writeText(std::string& json, std::string_view text) {
  const auto isPlain = [](unsigned char byte) {
    return ' ' <= byte && byte <= '~' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, isPlain)) {
    json.append(1, '"').append(text).append(1, '"');
  } else {
    json += Json(standardUtf8(text)).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
}

// Appends straight to the text: the user is waiting, and building a JSON tree takes far longer.
template <typename T>
void write(std::string& json, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    json += value ? "true" : "false";
  } else if constexpr (std::integral<T>) {
    json += std::to_string(value);
  } else if constexpr (std::same_as<T, std::string>) {
    writeText(json, value);
  } else if constexpr (Optional<T>) {
    write(json, *value);
  } else if constexpr (List<T>) {
    json += '[';
    for (const auto& element : value) {
      if (json.back() != '[') json += ',';
      write(json, element);
    }
    json += ']';
  } else {
    const auto writeMember = [&](std::string_view name, const auto& member) {
      if (json.back() != '{') json += ',';
      writeText(json, name);
      json += ':';
      write(json, member);
    };
    json += '{';
    if constexpr (Map<T>) {
      for (const auto& [name, member] : value) writeMember(name, member);
    } else {
      Members<T>::visit(value, [&](std::string_view name, const auto& member) {
        if (!isOmitted(member)) writeMember(name, member);
      });
    }
    json += '}';
  }
}

// The way from the root to a value, for messages.
struct Place {
  const Place* parent = nullptr;
  std::string_view name;  // empty for an element of a list
  size_t index = 0;

  std::string text() const {
    if (parent == nullptr) return {};
    return parent->text() + (name.empty() ? fmt::format("[{}]", index) : fmt::format(".{}", name));
  }
  void require(bool holds, std::string_view expected) const {
    if (!holds) throw FormatError(fmt::format("it is damaged: {} is not {}", text(), expected));
  }
};

template <typename T>
void read(const Json& json, T& value, const Place& place) {
  if constexpr (std::same_as<T, bool>) {
    place.require(json.is_boolean(), "true or false");
    value = json.get<bool>();
  } else if constexpr (std::integral<T>) {
    // JavaScript's numbers are exact only up to 2^53, and sums of a few such cannot overflow.
    constexpr auto kMost = std::min<uint64_t>(std::numeric_limits<T>::max(), uint64_t{1} << 53);
    place.require(json.is_number_unsigned() && json.get<uint64_t>() <= kMost, "a count");
    value = json.get<T>();
  } else if constexpr (std::same_as<T, std::string>) {
    place.require(json.is_string(), "text");
    value = json.get<std::string>();
  } else if constexpr (Optional<T>) {
    read(json, value.emplace(), place);
  } else if constexpr (List<T>) {
    place.require(json.is_array(), "a list");
    for (const Json& element : json) {
      const Place inner{&place, {}, value.size()};
      read(element, value.emplace_back(), inner);
    }
  } else {
    place.require(json.is_object(), "an object");
    if constexpr (Map<T>) {
      for (const auto& [name, member] : json.get_ref<const Json::object_t&>()) {
        read(member, value[name], {&place, name});
      }
    } else {
      Members<T>::visit(value, [&](const char* name, auto& member) {
        if (const auto found = json.find(name); found != json.end()) {
          read(*found, member, {&place, name});
        }
      });
    }
  }
}

Json parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw FormatError(error.byte > text.size()
                          ? "it is cut short"
                          : fmt::format("it is not JSON from byte {} on", error.byte));
  } catch (const Json::out_of_range&) {
    throw FormatError("it is damaged: a number is too large");
  }
}

}  // namespace

std::string toJson(const Report& report) {
  std::string json = fmt::format(R"({{"format":"{}","formatVersion":{},"{}":)", kFormatName,
                                 kFormatVersion, report.run ? "run" : "comparison");
  if (report.run) {
    write(json, report.run);
  } else {
    write(json, report.comparison);
  }
  json += '}';
  return json;
}

Report fromJson(std::string_view text) {
  Json json = parse(text);
  if (!json.is_object() || json["format"] != kFormatName) {
    throw FormatError("it is not one of Breve's reports");
  }
  const Place root;
  uint32_t version = 0;
  read(json["formatVersion"], version, {&root, "formatVersion"});
  if (version > kFormatVersion) {
    throw FormatError(
        fmt::format("a newer Breve wrote it, in format {}; this one reads formats up to {}",
                    version, kFormatVersion));
  }
  Report report;
  read(json, report, root);
  checkConsistency(report);
  return report;
}

}  // namespace breve::runtime::report
