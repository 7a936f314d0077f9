#include "jit/saved/schedule_archive.h"

#include <bit>

#include "jit/code/varints.h"
#include "jit/engine/runtime_calls.h"
#include "jit/lowering/dispatch.h"
#include "jit/optimizer/ir/vector_program.h"

namespace breve::jit {
namespace {

// One description serves both directions: each `pass` writes what it is given, or fills it in.
template <bool kLoads>
class Archive {
 public:
  Archive(Graph& graph, Schedule& schedule, const Transcript& transcript,
          std::vector<uint8_t>* output, const uint8_t* input)
      : graph_(graph),
        schedule_(schedule),
        transcript_(transcript),
        output_(output),
        input_(input) {}

  bool run(Assumptions& assumptions) {
    passAll(assumptions.leafMethods, [&](Method*& method) { pass(method); });
    passAll(assumptions.fixedFields, [&](Field*& field) {
      const Class* holder = kLoads ? nullptr : field->holder.get();
      pass(holder);
      field = &holder->fields[passNumber(
          [&] { return static_cast<size_t>(field - holder->fields.data()); })];
    });
    passAll(assumptions.callSites, [&](Assumptions::CallSiteTarget& call) {
      pass(call.site);
      pass(call.target);
    });
    passAll(schedule_.scopes, [&](InlinedScope& scope) {
      Method* method = scope.method;
      pass(method, scope.parent, scope.callerBci);
      scope.method = method;
      if (kLoads)
        scopes_.push_back(graph_.make<Scope>(method, nullptr, scope.callerBci,
                                             static_cast<uint32_t>(scopes_.size())));
    });
    pass(schedule_.slots, schedule_.outgoing);
    passAll(schedule_.states, [&](uint8_t& byte) { passByte(byte); });
    passAll(schedule_.namedInStates, [&](const Node*& value) { passValue(value); });
    passAll(schedule_.moves, [&](Move& move) { pass(move.kind, move.to, move.from); });
    passBlocks();
    return isComplete_;
  }

  const std::vector<const Node*>& constants() const { return constants_; }

 private:
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void pass(T& number) {
    if constexpr (kLoads) {
      number = static_cast<T>(takeVarint(input_));
    } else {
      putVarint(*output_, static_cast<uint64_t>(number));
    }
  }

  template <typename First, typename Second, typename... Rest>
  void pass(First& first, Second& second, Rest&... rest) {
    pass(first);
    pass(second, rest...);
  }

  void passByte(uint8_t& byte) {
    if constexpr (kLoads) {
      byte = *input_++;
    } else {
      output_->push_back(byte);
    }
  }

  // Mostly zeroes, so a mask says which are there.
  template <typename... Small>
  void passSparse(Small&... numbers) {
    uint32_t mask = 0;
    uint32_t bit = 1;
    ((mask |= static_cast<uint64_t>(numbers) != 0 && !kLoads ? bit : 0, bit <<= 1), ...);
    pass(mask);
    (((mask & 1) != 0 ? pass(numbers) : void(numbers = {}), mask >>= 1), ...);
  }

  template <typename Container, typename Visitor>
  void passAll(Container& all, Visitor passOne) {
    size_t size = all.size();
    pass(size);
    all.resize(size);
    for (auto& each : all) passOne(each);
  }

  template <typename T>
  void passAll(std::span<T>& all, auto passOne) {
    size_t size = all.size();
    pass(size);
    if (kLoads) all = graph_.makeArray<T>(size);
    for (T& each : all) passOne(each);
  }

  // When saving, `find` gives the number, if there is one.
  size_t passNumber(auto find) {
    size_t number = 0;
    if constexpr (!kLoads) {
      const std::optional<size_t> found = find();
      isComplete_ &= found.has_value();
      number = found.value_or(0);
    }
    pass(number);
    return number;
  }

  template <typename T>
  void passAmong(std::span<T const> known, T& item) {
    const size_t number = passNumber([&] {
      const auto found = std::ranges::find(known, item);
      return found == known.end() ? std::nullopt : std::optional<size_t>(found - known.begin());
    });
    if (kLoads) item = known[number];
  }

  bool passIs(bool is) {
    pass(is);
    return is;
  }

  // What a run has.

  void pass(const Class*& type) {
    if (passIs(type != nullptr)) passAmong(std::span(transcript_.classes()), type);
  }

  void pass(Method*& method) {
    if (passIs(!kLoads && !indexInClass(*method))) {
      passAmong(std::span(transcript_.unlistedMethods()), method);
      return;
    }
    const Class* holder = kLoads ? nullptr : method->holder.get();
    pass(holder);
    const size_t index = passNumber([&] { return indexInClass(*method); });
    if (kLoads) method = &holder->methods[index];
  }

  const Reference* pass(Handle& object) {
    const size_t number = passNumber([&] { return transcript_.numberOf(object.get()); });
    if (!kLoads) return nullptr;
    object = transcript_.objects()[number].object;
    return transcript_.objects()[number].place;
  }

  // Passes a subject of this type with `passIt`, which gets a copy.
  template <typename T>
  void passRecord(Node& node, auto passIt) {
    T record = kLoads ? T{} : node.about<T>();
    passIt(record);
    if (kLoads) node.subject = graph_.make<T>(record);
  }

  template <typename T>
  void passPointer(Node& node) {
    T* pointer = static_cast<T*>(const_cast<void*>(node.subject));
    pass(pointer);
    if (kLoads) node.subject = pointer;
  }

  void passCalled(Node& node) {
    if (node.call() == CallKind::kByTable) {
      passRecord<TableCall>(node, [&](TableCall& call) {
        auto* resolved = const_cast<Method*>(call.resolved);
        pass(resolved, call.requiredInterface, call.isFixed);
        call.resolved = resolved;
      });
    } else if (node.call() == CallKind::kRuntime) {
      const RuntimeCalls& calls = runtimeCalls();
      const std::array stubs = {calls.throwObject,         calls.throwNullPointer,
                                calls.throwDivisionByZero, calls.throwIndexOutOfBounds,
                                calls.throwClassCast,      calls.throwArrayStore};
      passAmong<const void*>(stubs, node.subject);
    } else if (node.call() != CallKind::kNewMultiArray) {
      passPointer<Method>(node);
    }
  }

  void passSubject(Node& node) {
    if (node.op == Op::kCall) {
      passCalled(node);
    } else if (node.op == Op::kVectorLoop) {
      passRecord<VectorProgram>(node, [&](VectorProgram& program) {
        pass(program.bodyStart, program.bodyEnd, program.registers, program.lanes,
             program.reduction);
        for (VectorStep& step : std::span(program.steps).first(program.bodyEnd))
          pass(step.action, step.lane, step.operation, step.result, step.operands[0],
               step.operands[1], step.value);
      });
    } else if (node.op == Op::kSwitch) {
      passRecord<SwitchCases>(node, [&](SwitchCases& all) {
        passAll(all.cases, [&](SwitchCases::Case& each) { pass(each.key, each.successor); });
      });
    } else if (node.op == Op::kObject) {
      passRecord<ObjectConstant>(node, [&](ObjectConstant& constant) {
        const Class* owner = constant.owner;
        pass(owner);
        constant.owner = const_cast<Class*>(owner);
        constant.place = pass(constant.object);
      });
    } else if (node.isConstant() || node.isAllocation() || node.hasTest()) {
      passPointer<const Class>(node);
    } else if (node.op != Op::kLoad && node.op != Op::kStore) {  // whose field only a listing names
      isComplete_ &= node.subject == nullptr;
    }
  }

  // The graph.

  // Of an input that is in a register, only the kind matters by now.
  void passValue(const Node*& value) {
    if (!passIs(!kLoads && (value->isFloating() || value->isVirtual))) {
      Kind kind = kLoads ? Kind::kVoid : value->kind;
      pass(kind);
      const Node*& standIn = standIns_[static_cast<size_t>(kind)];
      if (kLoads)
        value = standIn =
            standIn != nullptr ? standIn : graph_.newNode({.op = Op::kPhi, .kind = kind});
      return;
    }
    const auto known =
        static_cast<size_t>(std::ranges::find(constants_, value) - constants_.begin());
    if (const size_t number = passNumber([&] { return known; }); number < constants_.size()) {
      value = constants_[number];
      return;
    }
    Node& node = kLoads ? *graph_.newNode({}) : *const_cast<Node*>(value);
    value = constants_.emplace_back(&node);
    pass(node.op, node.kind);
    passSubject(node);
    uint64_t bits = node.subject == nullptr ? foldSign(node.value) : 0;
    pass(bits);
    if (!kLoads || !node.isConstant()) return;
    node.value = unfoldSign(bits);
    if (node.subject != nullptr)
      node.value =
          nearAddress(node.kind == Kind::kInt ? node.subject : node.about<Class>().mirror.get());
  }

  void pass(Location& place) {
    pass(place.area);
    place.area == Location::Area::kConstant ? passValue(place.constant) : pass(place.index);
  }

  void pass(const Scope*& scope) {
    const size_t index = passNumber([&] { return scope->index; });
    if (kLoads) scope = scopes_[index];
  }

  void passPlacement(const Node& node, Placement& placement) {
    uint32_t moveCount = placement.before.end - placement.before.start;
    pass(moveCount);
    if (moveCount != 0) pass(placement.before.start);
    if (kLoads) placement.before.end = placement.before.start + moveCount;
    auto* bytes = reinterpret_cast<uint8_t*>(placement.inputs.data());
    for (size_t i = 0; i < node.inputs.size() && !passesArguments(node); ++i) passByte(bytes[i]);
    if (kLoads) placement.temporaries.fill(Register::kNone);
    for (size_t i = 0; i < demandsOf(node).temporaries; ++i) pass(placement.temporaries[i]);
    if (demandsOf(node).floatTemporaries != 0) {
      uint64_t registers = placement.floatTemporaries.bits();
      pass(registers);
      placement.floatTemporaries = RegisterSet(registers);
    }
    if (node.kind != Kind::kVoid) pass(placement.result);
    if (node.state != nullptr) pass(placement.state);
  }

  void passNode(Node*& place, BasicBlock& block) {
    if (kLoads) {
      place = graph_.newNode({.block = &block});
      place->id = static_cast<uint32_t>(schedule_.placements.size());
      schedule_.placements.emplace_back();
    }
    Node& node = *place;
    int fault = node.faultCause ? static_cast<int>(*node.faultCause) + 1 : 0;
    bool hasState = node.state != nullptr;
    // Most nodes have these two types, or void, in few of their fields.
    auto operandKind = static_cast<uint8_t>(static_cast<uint8_t>(node.operandKind) ^
                                            static_cast<uint8_t>(Kind::kVoid));
    auto memoryType = static_cast<uint8_t>(static_cast<uint8_t>(node.memoryType) ^
                                           static_cast<uint8_t>(BasicType::kVoid));
    pass(node.op, node.kind);
    passSparse(node.variant, node.value, memoryType, operandKind, hasState, node.test.condition,
               node.cause, fault, node.test.otherwise, node.test.kind, node.shift, node.ordering,
               node.checksNull, node.needsBarrier);
    if (kLoads) {
      node.operandKind = static_cast<Kind>(operandKind ^ static_cast<uint8_t>(Kind::kVoid));
      node.memoryType = static_cast<BasicType>(memoryType ^ static_cast<uint8_t>(BasicType::kVoid));
      if (fault != 0) node.faultCause = static_cast<DeoptCause>(fault - 1);
      if (hasState) node.state = graph_.make<FrameState>();
      node.scope = scopes_[0];
    }
    if (hasState) pass(node.state->scope, node.state->bci, node.state->awaitsResult);
    passSubject(node);
    if (node.op != Op::kKeepAlive && !passesArguments(node))
      passAll(node.inputs, [&](Node*& input) { passValue(const_cast<const Node*&>(input)); });
    if (node.op != Op::kKeepAlive) passPlacement(node, schedule_.placements[node.id]);
  }

  void pass(BasicBlock*& block) {
    const size_t index = passNumber([&] { return block->index; });
    block = graph_.blocks[index];
  }

  void passBlocks() {
    const size_t count = passNumber([&] { return graph_.blocks.size(); });
    while (graph_.blocks.size() < count) graph_.newBlock(0);
    for (BasicBlock* block : graph_.blocks) {
      auto roughFrequency = static_cast<uint16_t>(std::bit_cast<uint32_t>(block->frequency) >> 17);
      pass(roughFrequency);
      if (kLoads) block->frequency = std::bit_cast<float>(uint32_t{roughFrequency} << 17);
      passAll(block->predecessors, [&](BasicBlock*& other) { pass(other); });
      passAll(block->successors, [&](BasicBlock*& other) { pass(other); });
      passAll(block->nodes, [&](Node*& node) { passNode(node, *block); });
    }
    passAll(graph_.loops, [&](Loop*& loop) {
      if (kLoads) loop = graph_.make<Loop>();
      pass(loop->header, loop->end);
      for (BasicBlock* block : graph_.blocksOf(*loop)) {
        if (block->loop == nullptr) block->loop = loop;
      }
    });
  }

  Graph& graph_;
  Schedule& schedule_;
  const Transcript& transcript_;
  std::vector<uint8_t>* output_;
  const uint8_t* input_;
  bool isComplete_ = true;
  std::vector<const Scope*> scopes_;
  std::vector<const Node*> constants_;
  std::array<const Node*, static_cast<size_t>(Kind::kVoid) + 1> standIns_ = {};
};

}  // namespace

bool saveSchedule(Graph& graph, Schedule& schedule, Assumptions& assumptions,
                  const Transcript& transcript, std::vector<uint8_t>& bytes) {
  return Archive<false>(graph, schedule, transcript, &bytes, nullptr).run(assumptions);
}

std::vector<const Node*> loadSchedule(Graph& graph, Schedule& schedule, Assumptions& assumptions,
                                      const Transcript& transcript, const uint8_t* bytes) {
  Archive<true> archive(graph, schedule, transcript, nullptr, bytes);
  archive.run(assumptions);
  return archive.constants();
}

}  // namespace breve::jit
