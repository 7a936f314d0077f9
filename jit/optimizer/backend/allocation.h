// What the register allocator decides, and the code generator follows.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "jit/code/calling_convention.h"
#include "jit/code/optimized_code.h"
#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

// Never allocated, so that a move between slots has a way through.
inline constexpr Register kTransferRegister = kFloatRegisters.last();

struct Location {
  enum class Area : uint8_t { kNone, kRegister, kSlot, kOutgoing, kConstant };

  Area area = Area::kNone;
  uint32_t index = 0;
  const Node* constant = nullptr;

  static Location in(Register reg) { return {Area::kRegister, indexOf(reg)}; }
  static Location ofSlot(uint32_t slot) { return {Area::kSlot, slot}; }
  Register reg() const { return static_cast<Register>(index); }
  bool operator==(const Location&) const = default;
};

struct Move {
  Location to;
  Location from;
  Kind kind;
};

// Appends moves that have the effect of making all of `parallel` at once, which it empties.
// `spare` is a place that holds nothing, and has room for any of the values.
void sequenceMoves(std::vector<Move>& parallel, Location spare, std::vector<Move>& sequence);

struct MoveRange {
  uint32_t start = 0;
  uint32_t end = 0;
};

struct Placement {
  static constexpr size_t kMostInputs = 12;

  static constexpr uint8_t kNoInput = UINT8_MAX;

  RegisterSet expanded;                      // first of all
  MoveRange before;                          // for a jump, the moves of its edge
  std::array<Register, kMostInputs> inputs;  // kNone for a constant that is used as it is
  std::array<Register, 3> temporaries;
  Register result = Register::kNone;
  // An input that the node reads from memory: from this slot, or else in place of the node before.
  uint8_t inMemory = kNoInput;
  bool isReadByNext = false;     // so it has no code of its own
  bool keepsCompressed = false;  // the reference that it loads
  std::optional<uint32_t> slot;
  RegisterSet compressed;  // once the inputs are in place
  uint32_t state = 0;      // in OptimizedCode::states
  // Around a slow path's call of the runtime, which would not keep vectors in their registers.
  MoveRange saves;
  MoveRange restores;
};

struct Schedule {
  std::vector<Placement> placements;  // by the node's id
  std::vector<Move> moves;
  uint32_t slots = 0;
  uint32_t outgoing = 0;
  uint32_t vectorBytes = 0;  // every vector is moved as one of this size
  // For OptimizedCode: its states, and the constants and removed objects behind its addresses.
  std::vector<uint8_t> states;
  std::vector<const Node*> namedInStates;
};

Schedule allocateRegisters(Graph& graph);

// Where an operation wants its inputs.
enum class Passing : uint8_t {
  kInRegisters,
  kAnywhere,
  kAsArguments,            // of a Java call
  kAsArgumentsThenMember,  // the same, but with the last in kMethodRegister
  kOnStack,
};

// What an operation needs of the register allocator. Its emitter says: see emitters.cpp.
struct Demands {
  uint8_t immediateInputs = 0;  // a bit for each input that needs no register if it is an immediate
  uint8_t compressedInputs = 0;     // the same for the references that may be compressed
  uint8_t memoryInputs = 0;         // the same for those of which one may be left in memory
  bool comparesReferences = false;  // so both are compressed, or neither
  uint8_t temporaries = 0;
  bool keepsResultApart = false;  // from its inputs
  Passing passing = Passing::kInRegisters;
  Register result = Register::kNone;  // if it must be a certain one
  RegisterSet preserved = {};         // by an operation that clobbers the others

  bool passesArguments() const { return passing >= Passing::kAsArguments; }
};

}  // namespace breve::jit
