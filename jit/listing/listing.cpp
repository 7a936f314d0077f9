#include "jit/listing/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "jit/code/code_cache.h"
#include "jit/listing/pattern.h"
#include "vm/model/thread_state.h"

namespace breve::jit {
namespace {

std::string_view nameOfThreadField(size_t offset) {
  switch (offset) {
    case offsetof(ThreadState, stackLimit): return "stack limit";
    case offsetof(ThreadState, allocationTop): return "allocation top";
    case offsetof(ThreadState, allocationEnd): return "allocation end";
    case offsetof(ThreadState, lockTop): return "top of the lock stack";
    case offsetof(ThreadState, lockEnd): return "end of the lock stack";
    case offsetof(ThreadState, bias): return "the thread's bias";
    case offsetof(ThreadState, pendingException): return "pending exception";
    default: return {};
  }
}

// A variable's scope begins only after the instruction that first stores it.
std::string_view nameOfLocal(const Method& method, uint32_t slot, uint32_t bci) {
  if (bci >= method.body->bytecode.size || method.body->originalBci != nullptr) return {};
  const ClassFile& file = *method.source().file;
  const std::string_view name = file.localName(*method.info, slot, bci);
  return name.empty()
             ? file.localName(*method.info, slot, method.body->instructionAt(bci).nextBci())
             : name;
}

std::string nameOfMemory(const CompiledMethod& code, uint32_t bci, Address memory) {
  if (memory.base == kThreadRegister) return std::string(nameOfThreadField(memory.offset));
  const FrameSlot slot = code.frame.slots + memory.offset / static_cast<int32_t>(sizeof(Slot));
  if (code.tier() != Tier::kTemplate || memory.base != kFramePointer || slot >= code.frame.locals)
    return {};
  const std::string_view name = nameOfLocal(*code.method, slot, bci);
  return name.empty() ? fmt::format("local {}", slot) : std::string(name);
}

bool endsNullCheck(const CompiledMethod& code, uint32_t offset) {
  const Site* site = code.siteAt(code.code.data() + offset);
  return site != nullptr && site->kind == SiteKind::kNullCheck && site->offset == offset;
}

// Marks the last instruction that accesses memory, since an operation with an implicit null check
// may go on after that, as with a branch.
void markNullCheck(std::vector<ListedInstruction>& listing) {
  for (ListedInstruction& instruction : std::views::reverse(listing)) {
    if (instruction.text.find_first_of("[(") == std::string::npos) continue;
    instruction.comments.emplace_back("null check");
    return;
  }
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
    const std::string_view stub = stubNameAt(reinterpret_cast<const void*>(address));
    return stub.empty() ? "" : fmt::format("<stub: {}>", stub);
  };
  const auto decoded = decode(code.code.first(notes.instructionsEnd), start, syntax, nameOf);

  std::vector<ListedInstruction> listing;
  auto comment = notes.comments.begin();
  for (const DecodedInstruction& instruction : decoded) {
    const CodeNotes::Origin& origin = originAt(notes, instruction.offset);
    listing.push_back({instruction.offset,
                       instruction.length,
                       instruction.text,
                       labels[instruction.offset],
                       {},
                       origin.bci,
                       origin.isSlowPath,
                       origin.scope});
    for (; comment != notes.comments.end() && comment->offset <= instruction.offset; ++comment) {
      listing.back().comments.push_back(comment->text);
    }
    if (instruction.memory) {
      std::string name = nameOfMemory(code, origin.bci, *instruction.memory);
      if (!name.empty()) listing.back().comments.push_back(std::move(name));
    }
    if (endsNullCheck(code, instruction.offset + instruction.length)) markNullCheck(listing);
  }
  return listing;
}

std::string describeConstant(const ClassFile& file, PoolIndex index) {
  switch (file.tag(index)) {
    case ConstantTag::kUtf8: return std::string(file.utf8(index));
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

const CodeNotes::Origin& originAt(const CodeNotes& notes, uint32_t offset) {
  return std::ranges::upper_bound(notes.origins, offset, {}, &CodeNotes::Origin::offset)[-1];
}

std::string describeInstruction(const Method& method, uint32_t bci) {
  const Instruction instruction = method.body->instructionAt(bci);
  const std::string operands = describeOperands(*method.source().file, instruction);
  return fmt::format("{}{}{}", instruction.info().mnemonic, operands.empty() ? "" : " ", operands);
}

bool matchesPattern(const Method& method, std::string_view pattern) {
  return matchesPattern({method.holder->externalName(), method.name(), method.descriptor()},
                        pattern);
}

}  // namespace breve::jit
