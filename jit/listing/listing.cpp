#include "jit/listing/listing.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <map>

#include "jit/code/code_cache.h"
#include "jit/code/code_notes.h"

namespace breve::jit {
namespace {

bool matchesGlob(std::string_view pattern, std::string_view text) {
  return fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), FNM_NOESCAPE) == 0;
}

bool matchesClass(const Class& type, std::string_view pattern) {
  const std::string name = type.externalName();
  return matchesGlob(pattern, name) || matchesGlob(fmt::format("*[.$]{}", pattern), name);
}

std::string describeConstant(const ClassFile& file, PoolIndex index) {
  switch (file.tag(index)) {
    case ConstantTag::kInteger: return fmt::format("{}", static_cast<int32_t>(file.bits32(index)));
    case ConstantTag::kFloat: return fmt::format("{}f", std::bit_cast<float>(file.bits32(index)));
    case ConstantTag::kLong: return fmt::format("{}L", static_cast<int64_t>(file.bits64(index)));
    case ConstantTag::kDouble: return fmt::format("{}d", std::bit_cast<double>(file.bits64(index)));
    case ConstantTag::kClass: return dottedName(file.className(index));
    case ConstantTag::kString: return fmt::format("\"{}\"", file.text(index));
    case ConstantTag::kMethodType: return std::string(file.text(index));
    case ConstantTag::kMethodHandle:
      return "handle of " + describeConstant(file, file.methodHandle(index).member);
    default: break;
  }
  const auto [name, descriptor] = file.nameAndType(index);
  const bool isMember = file.tag(index) <= ConstantTag::kInterfaceMethod;
  return fmt::format("{}{}{}{}",
                     isMember ? describeConstant(file, file.memberClass(index)) + "." : "", name,
                     descriptor.starts_with('(') ? "" : ":", descriptor);
}

std::string describeOperands(const ClassFile& file, const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (opcode == kIinc)
    return fmt::format("{} by {}", instruction.localOperand(), instruction.increment());
  if (instruction.info().length == 1) return {};
  if (instruction.localAccess()) return fmt::format("{}", instruction.localOperand());
  if ((instruction.info().flags & kBranches) != 0)
    return fmt::format("{}", instruction.branchTarget());
  if (instruction.isSwitch()) return fmt::format("of {} cases", instruction.switchTable().size());
  if (opcode == kBipush) return fmt::format("{:d}", static_cast<int8_t>(instruction.u8(1)));
  if (opcode == kSipush) return fmt::format("{}", instruction.s16(1));
  if (opcode == kNewarray)
    return sourceTypeName(std::string(1, descriptorLetter(BasicType{instruction.u8(1)})));
  return describeConstant(file, instruction.poolIndex());
}

}  // namespace

std::vector<ListedInstruction> listCode(const CompiledMethod& code, Syntax syntax) {
  const CodeNotes& notes = *code.notes;
  const auto start = reinterpret_cast<uint64_t>(code.code.data());
  std::map<uint32_t, std::string> labels;
  const auto nameOf = [&](uint64_t address) -> std::string {
    if (address - start < code.code.size()) {
      const auto offset = static_cast<uint32_t>(address - start);
      return labels[offset] =
                 fmt::format("{}{:x}", offset < notes.instructionsEnd ? "L" : "data", offset);
    }
    if (const auto known = notes.names.find(address); known != notes.names.end())
      return fmt::format("<{}>", known->second);
    if (address == reinterpret_cast<uint64_t>(cardTable)) return "<card table>";
    const std::string_view stub = stubNameAt(reinterpret_cast<const void*>(address));
    return stub.empty() ? "" : fmt::format("<stub: {}>", stub);
  };
  const auto decoded = decode(code.code.first(notes.instructionsEnd), start, syntax, nameOf);

  std::vector<ListedInstruction> listing;
  auto origin = notes.origins.begin();
  auto comment = notes.comments.begin();
  for (const DecodedInstruction& instruction : decoded) {
    while (origin + 1 != notes.origins.end() && origin[1].offset <= instruction.offset) ++origin;
    listing.push_back({instruction.offset,
                       instruction.length,
                       instruction.text,
                       labels[instruction.offset],
                       {},
                       origin->bci,
                       origin->isSlowPath,
                       origin->scope});
    for (; comment != notes.comments.end() && comment->offset <= instruction.offset; ++comment) {
      listing.back().comments.push_back(comment->text);
    }
  }
  return listing;
}

std::string describeInstruction(const Method& method, uint32_t bci) {
  const Instruction instruction = method.body->instructionAt(bci);
  const std::string operands = describeOperands(*method.holder->file, instruction);
  return fmt::format("{}{}{}", instruction.info().mnemonic, operands.empty() ? "" : " ", operands);
}

bool matchesPattern(const Method& method, std::string_view pattern) {
  const size_t split = pattern.find("::");
  if (split == std::string_view::npos)
    return matchesClass(*method.holder, pattern) || matchesGlob(pattern, method.name());
  return matchesGlob(pattern.substr(split + 2), method.name()) &&
         matchesClass(*method.holder, pattern.substr(0, split));
}

}  // namespace breve::jit
