// Blocks, merges and frame states.
#include "jit/optimizer/builder/builder.h"

#include <bit>

#include "jit/code/calling_convention.h"
#include "vm/concurrency/stack_check.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

// These bound the time and memory of one compilation. A method's own bytecode makes fewer than
// three nodes a byte, so the first only stops what is inlined or copied.
constexpr uint32_t kMostExtraNodes = 30'000;
constexpr uint32_t kNodesPerByte = 3;
constexpr size_t kMostStateValues = 8'000'000;

// For a loop without counts.
constexpr float kUsualIterations = 8;

// The verifier lets an operand that is never used again be of another type on each path.
void requireKind(const Node* value, const Node* like) {
  if (value == nullptr || like == nullptr || value->kind != like->kind)
    throw Bailout{"an operand has no one type"};
}

bool samplesEachPoll(const BuildContext& context) {
  return settings.stressStudies && (context.guide == nullptr || context.counts != nullptr);
}

}  // namespace

Builder::Builder(BuildContext& context, Method& method, const MethodPlan& plan, Builder* caller)
    : context_(context),
      graph_(context.graph),
      inquiry_(context.inquiry),
      reducer_(context.reducer),
      method_(method),
      body_(*method.body),
      plan_(plan),
      caller_(caller),
      scope_(context.scopes.emplace_back(Scope{
          &method, caller == nullptr ? nullptr : &caller->scope_,
          caller == nullptr ? 0 : caller->bci_, static_cast<uint32_t>(context.scopes.size())})),
      callerState_(caller == nullptr ? nullptr : caller->stateInCall()),
      frequencyPerCount_(reducer_.block->frequency /
                         static_cast<float>(std::max(plan.calls(), 1U))),
      values_(body_.maxLocals + 1 + body_.maxStack + 1),
      junctions_(plan.steps().size()) {
  inquiry_.mention(*method.holder);
  if (method.version != nullptr) inquiry_.mention(*method.version);
  if (context.counts != nullptr) {
    counted_ = &context.counts->enter(caller == nullptr ? nullptr : caller->counted_,
                                      scope_.callerBci, method, plan.flow());
  }
}

void Builder::build(BuildContext& context, Method& method, std::optional<uint32_t> loopEntry) {
  const MethodPlan plan(method, loopEntry.value_or(0), context.prunesBranches,
                        {context.guide, context.guesser});
  if (context.guide != nullptr || context.counts != nullptr) context.workPerRun = plan.workPerRun();
  if (!plan.steps().isReducible()) throw Bailout{"its loops have too many entries"};
  context.ownBytes = plan.warmSize();
  context.reducer.block = context.graph.newBlock(1);
  Builder builder(context, method, plan, nullptr);
  if (loopEntry) {
    builder.takeInterpretedFrame(*plan.steps()[0].block);
  } else {
    std::vector<Node*> parameters;
    ArgumentPlacer placer;
    const auto addParameter = [&](Kind kind, Type type) {
      parameters.push_back(builder.addOfType(type, op::Parameter{kind, placer.next(kind)}));
    };
    if (!method.flags.isStatic()) {
      const Type holder = context.inquiry.typeOf(*method.holder);
      addParameter(Kind::kReference, {holder.type, holder.isExact, true});
    }
    forEachParameter(method.descriptor(), [&](std::string_view type) {
      addParameter(kindOf(type), context.inquiry.declaredType(type, *method.holder));
    });
    // Loading one from the stack takes a register, which no other may still be waiting in.
    std::ranges::sort(context.reducer.block->nodes, {},
                      [](const Node* node) { return node->as<op::Parameter>().place.area; });
    builder.takeArguments(parameters);
    builder.add(op::Poll{op::Poll::Site::kEntry, samplesEachPoll(context)}, {}, builder.stateAt(0));
  }
  builder.run();
}

void Builder::takeArguments(Arguments arguments) {
  uint32_t local = 0;
  for (size_t i = 0; i < body_.parameters.size; ++i) {
    values_[local] = arguments[i];
    local += slotCount(arguments[i]->kind);
  }
  if (!method_.flags.isSynchronized()) return;
  lock() = method_.flags.isStatic() ? inquiry_.mirrorConstant(*method_.holder) : arguments[0];
  enterMonitor(lock(), 0);
}

// The one parameter is the address of the frame's slots.
void Builder::takeInterpretedFrame(const Block& header) {
  bci_ = header.start;
  Node* slots = add(op::Parameter{Kind::kLong, ArgumentPlacer().next(Kind::kLong)});
  const auto take = [&](uint32_t slot, Kind kind) {
    if (kind != Kind::kVoid) values_[slot] = add(op::InheritedSlot{kind, slot}, {slots});
  };
  for (uint32_t local = 0; local < body_.maxLocals; ++local) {
    if (plan_.liveLocals().before(bci_)[local])
      take(local, plan_.liveLocals().kindOf(header, local));
  }
  if (method_.flags.isSynchronized()) take(body_.maxLocals, Kind::kReference);
  for (const Kind kind : plan_.flow().stackAtStart(header))
    take(body_.maxLocals + 1 + depth_++, kind);
}

void Builder::run() {
  step_ = &plan_.steps()[0];
  bci_ = step_->block->start;
  if (counted_ != nullptr && counted_->blocks.size != 0) add(op::Count{&counted_->calls});
  for (size_t i = 0; i < junctions_.size(); ++i) {
    if (i != 0 && !enterStep(i)) continue;
    if (step_->isLoopHeader()) {
      if (unroll(i)) continue;
      enterLoop(junctions_[i]);
    }
    readBlock();
  }
}

bool Builder::enterStep(size_t index) {
  step_ = &plan_.steps()[index];
  bci_ = step_->block->start;
  return merge(junctions_[index].paths);
}

void Builder::readBlock() {
  checkStack(inquiry_.thread());
  const Block& block = *step_->block;
  if (counted_ != nullptr && body_.instructionAt(block.last).info().flags != kBranches)
    count(&BlockCounts::passed);
  for (; isLive() && bci_ < block.end; bci_ = nextBci_) {
    if (graph_.nodeCount() > kMostExtraNodes + kNodesPerByte * context_.ownBytes ||
        context_.stateValues > kMostStateValues)
      throw Bailout{"it is too large"};
    const Instruction next = body_.instructionAt(bci_);
    nextBci_ = next.nextBci();
    depthBefore_ = depth_;
    stateBefore_ = nullptr;
    if (settings.stressDeopt && (bci_ == block.start || (next.info().flags & kCanThrow) != 0)) {
      add(op::Stress{}, {}, stateBefore());
    }
    noteEscapingOperand(next.opcode());
    instruction(next);
  }
  if (isLive()) continueAt(block.end);
}

void Builder::enterLoop(Junction& junction) {
  add(op::LoopEntry{}, {}, stateAt(bci_));
  BasicBlock& preheader = *reducer_.block;
  terminate(make(op::Goto{}));
  const float counted = frequencyPerCount_ * static_cast<float>(plan_.countAt(bci_));
  BasicBlock& header = *graph_.newBlock(counted > 0 ? std::max(counted, preheader.frequency)
                                                    : preheader.frequency * kUsualIterations);
  Graph::link(preheader, header);
  header.findDominator(1);
  reducer_.block = junction.header = &header;
  reducer_.forgetForLoop();
  const std::vector<bool> assigned = plan_.assignedIn(*step_);
  for (uint32_t slot = 0; slot < body_.maxLocals + 1 + depth_; ++slot) {
    Node*& value = values_[slot];
    if (slot < body_.maxLocals && !plan_.liveLocals().before(bci_)[slot]) value = nullptr;
    if (value == nullptr || slot == body_.maxLocals || (slot < body_.maxLocals && !assigned[slot]))
      continue;
    value = graph_.newPhi(header, {value});
    guessVectorClass(*value);
    junction.phiSlots.push_back(slot);
  }
  add(op::Poll{op::Poll::Site::kLoop, samplesEachPoll(context_)}, {}, stateAt(bci_));
}

Builder::Path Builder::suspend() {
  context_.stateValues += body_.maxLocals;
  return {std::exchange(reducer_.block, nullptr),
          graph_.copyOf(std::span(values_.data(), operands() + depth_)),
          std::move(reducer_.memory)};
}

void Builder::resume(Path path) {
  reducer_.block = path.block;
  reducer_.memory = std::move(path.memory);
  std::ranges::copy(path.values, values_.begin());
  depth_ = static_cast<uint32_t>(path.values.size()) - body_.maxLocals - 1;
}

// What holds of each input on its own path holds of the phi.
void Builder::describePhi(Node& phi, const std::vector<Path>& paths) {
  std::optional<Type> type;
  Range range{INT32_MAX, INT32_MIN};
  for (size_t i = 0; i < paths.size(); ++i) {
    const Node& input = *phi.inputs[i];
    reducer_.block = paths[i].block;
    if (phi.kind == Kind::kInt) {
      const Range known = reducer_.rangeOf(input);
      range = {std::min(range.low, known.low), std::max(range.high, known.high)};
    } else if (phi.kind == Kind::kReference && !input.isConstant(0)) {
      type = type ? type->merge(reducer_.typeOf(input)) : reducer_.typeOf(input);
    }
  }
  if (phi.kind == Kind::kInt) phi.as<op::Phi>().range = range;
  phi.type = type.value_or(Type{});
  phi.type.isNonNull &=
      std::ranges::none_of(phi.inputs, [](const Node* input) { return input->isConstant(0); });
}

bool Builder::merge(std::vector<Path>& paths) {
  if (paths.empty()) return false;
  Path& first = paths[0];
  if (paths.size() > 1) {
    BasicBlock& block = *graph_.newBlock(0);
    std::vector<Node*> inputs(paths.size());
    for (size_t slot = 0; slot < first.values.size(); ++slot) {
      std::ranges::transform(paths, inputs.begin(),
                             [&](const Path& path) { return path.values[slot]; });
      if (std::ranges::count(inputs, inputs[0]) == std::ssize(inputs)) continue;
      for (const Node* input : inputs) requireKind(input, inputs[0]);
      first.values[slot] = graph_.newPhi(block, inputs);
      describePhi(*first.values[slot], paths);
    }
    std::vector<const KnownMemory*> memories;
    for (const Path& path : paths) {
      Graph::append(*path.block, make(op::Goto{}));
      Graph::link(*path.block, block);
      block.frequency += path.block->frequency;
      memories.push_back(&path.memory);
    }
    block.findDominator(paths.size());
    first.memory = reducer_.mergeMemory(block, memories);
    first.block = &block;
  }
  resume(std::move(first));
  paths.clear();
  return true;
}

void Builder::continueAt(uint32_t bci) { continueAtStep(plan_.steps().next(*step_, bci)); }

void Builder::continueAtStep(size_t step) {
  Junction& junction = junctions_[step];
  const uint32_t bci = plan_.steps()[step].block->start;
  if (junction.header != nullptr) checkVectorClasses(junction, bci);
  Path path = suspend();
  if (junction.header == nullptr) {
    for (uint32_t local = 0; local < body_.maxLocals; ++local) {
      if (!plan_.liveLocals().before(bci)[local]) path.values[local] = nullptr;
    }
    junction.paths.push_back(std::move(path));
    return;
  }
  Graph::append(*path.block, make(op::Goto{}));
  Graph::link(*path.block, *junction.header);
  for (size_t i = 0; i < junction.phiSlots.size(); ++i) {
    Node& phi = *junction.header->phis[i];
    // The room doubles, as a loop around a switch can have thousands of back edges.
    const size_t count = phi.inputs.size();
    Node** inputs = phi.inputs.data();
    if (std::has_single_bit(count)) {
      inputs = graph_.makeArray<Node*>(2 * count).data();
      std::ranges::copy(phi.inputs, inputs);
    }
    inputs[count] = path.values[junction.phiSlots[i]];
    requireKind(inputs[count], phi.inputs[0]);
    phi.inputs = {inputs, count + 1};
  }
}

void Builder::enterEdge(BasicBlock& from, float frequency) {
  reducer_.block = graph_.newBlock(frequency);
  Graph::link(from, *reducer_.block);
  reducer_.block->findDominator(1);
}

void Builder::terminate(Node* terminator) {
  Graph::append(*std::exchange(reducer_.block, nullptr), terminator);
}

FrameState* Builder::captureState(uint32_t bci, uint32_t depth, bool awaitsResult) {
  const std::span<Node*> values = graph_.makeArray<Node*>(body_.maxLocals + 1 + depth);
  context_.stateValues += values.size();
  const LocalSet live = plan_.liveLocals().before(bci);
  for (uint32_t slot = 0; slot < values.size(); ++slot) {
    if (slot >= body_.maxLocals || live[slot]) values[slot] = values_[slot];
  }
  return graph_.make<FrameState>(&scope_, bci, awaitsResult, callerState_, values);
}

// Popping leaves the slots as they are, so this works until the instruction pushes its result.
FrameState* Builder::stateBefore() {
  if (stateBefore_ == nullptr) stateBefore_ = captureState(bci_, depthBefore_, false);
  return stateBefore_;
}

void Builder::push(Node* value) {
  operands()[depth_++] = value;
  if (slotCount(value->kind) == 2) operands()[depth_++] = nullptr;
}

Node* Builder::pop() {
  if (operands()[--depth_] == nullptr) --depth_;
  return operands()[depth_];
}

}  // namespace breve::jit
