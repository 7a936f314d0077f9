// The loop itself is left as it is. New blocks before it run, in vectors, the iterations that are
// sure to pass every test and not to overlap in memory. The loop starts where they stopped, so it
// handles the exits, any failing check, and the last few iterations if the CPU cannot leave lanes
// out.
//
//   preamble -> part of a vector, -> several vectors -> one vector -> part of a vector -> the loop
//       |       up to an aligned     at a time          at a time                            ^
//       |       address                                                                      |
//       +------------------------------------------------------------------------------------+
//
// The vectors have no poll. As in System.arraycopy, a safepoint waits for one pass over the arrays.
#include <bit>

#include "jit/assembler/vector_assembler.h"
#include "jit/code/calling_convention.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/passes/vector_preamble.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;

// Shorter loops would not repay the work of the preamble.
constexpr float kFewestIterations = 8;
constexpr int64_t kFewestInPart = 4;
// In vectors. An access that crosses cache lines costs as much as two.
constexpr float kFewestToAlign = 12;
constexpr uint32_t kSmallestAligned = 32;  // in bytes
// Of the vectors in one round, and of their nodes and accumulators together.
constexpr size_t kMostCopies = 4;
constexpr size_t kMostCopiedNodes = 96;
constexpr size_t kMostCopiedAccumulators = 6;

struct Plan {
  uint8_t lanes;
  size_t copies;
  bool runsParts;  // of vectors
  std::vector<Accumulator> accumulators;
};

float iterationsOf(const Loop& loop) { return loop.header->frequency / loop.preheader().frequency; }

// The number of nodes that it would take.
std::optional<size_t> tryOut(Graph& graph, const Reducer& reducer, const VectorCandidate& candidate,
                             Plan& plan, bool inPart) {
  size_t size = 0;
  // Nothing is placed, so any node of the right kind can stand for what comes before the loop.
  Node* number = graph.newNode(op::Parameter{Kind::kLong, {}});
  Node* vector = graph.newNode(op::Parameter{Kind::kVector, {}});
  VectorComposer compose(graph, {}, [&](Node* node) {
    size += std::ranges::all_of(node->inputs, &Node::isFloating) ? 0 : 1;
    return node;
  });
  for (Accumulator& each : plan.accumulators) each.lanes = vector;
  const auto itself = [](Node& node) { return &node; };
  const auto anywhere = [&](const Node& /*access*/) { return FirstAddress{number}; };
  const bool isPossible =
      translate({candidate, reducer, compose, itself, anywhere},
                {plan.lanes, number, 0, inPart ? number : nullptr}, plan.accumulators);
  return isPossible ? std::optional(size) : std::nullopt;
}

// With as many lanes as fit, and as the loop usually fills.
std::optional<Plan> planFor(Graph& graph, const Reducer& reducer,
                            const VectorCandidate& candidate) {
  const float iterations = iterationsOf(candidate.loop);
  for (uint32_t lanes = VectorAssembler::size(); lanes >= 2; lanes /= 2) {
    if (static_cast<float>(lanes) > iterations || VectorPreamble::alwaysOverlaps(candidate, lanes))
      continue;
    Plan plan{static_cast<uint8_t>(lanes), kMostCopies, false,
              std::vector<Accumulator>(candidate.accumulators.size())};
    const std::optional<size_t> size = tryOut(graph, reducer, candidate, plan, false);
    if (!size) continue;
    if (*size > lanes * candidate.nodes.size()) return std::nullopt;
    plan.runsParts = tryOut(graph, reducer, candidate, plan, true).has_value();
    while (plan.copies > 1 && (plan.copies * *size > kMostCopiedNodes ||
                               plan.copies * plan.accumulators.size() > kMostCopiedAccumulators ||
                               static_cast<float>(2 * plan.copies * lanes) > iterations))
      plan.copies /= 2;
    return plan;
  }
  return std::nullopt;
}

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const Reducer& reducer, const VectorCandidate& candidate, Plan plan)
      : graph_(graph),
        reducer_(reducer),
        candidate_(candidate),
        loop_(candidate.loop),
        plan_(std::move(plan)),
        entries_(loop_.preheader().frequency),
        vectorsInRun_(iterationsOf(loop_) / static_cast<float>(plan_.lanes)),
        block_(&loop_.preheader()),
        compose_(graph, origin(), [this](Node* node) { return place(node); }),
        preamble_(graph, candidate, compose_, block_) {}

  void run() {
    block_->nodes.pop_back();
    block_->successors.clear();
    count_ = preamble_.build(plan_.lanes, plan_.runsParts ? kFewestInPart : plan_.lanes);
    done_ = graph_.constant(Kind::kLong, 0);
    setup_ = block_;
    goTo(newBlock(entries_));
    for (size_t i = 0; i < plan_.accumulators.size(); ++i)
      plan_.accumulators[i].lanes = identity(i);

    if (plan_.runsParts && vectorsInRun_ >= kFewestToAlign) align();
    if (plan_.copies > 1) addLoop(plan_.copies, vectorsInRun_ / static_cast<float>(plan_.copies));
    addLoop(1, plan_.copies > 1 ? 2 : vectorsInRun_);
    if (plan_.runsParts) addPart(compose_.scalar(kSubtract, count_, done_));
    enterOldLoop();
  }

 private:
  Origin origin() const { return candidate_.nodes[0]->origin(); }
  VectorShape shapeOf(size_t accumulator) const {
    return {frameTypeOf(candidate_.accumulators[accumulator]->kind), plan_.lanes};
  }
  BinaryOperation operationOf(size_t accumulator) const {
    return plan_.accumulators[accumulator].operation.value_or(kAdd);
  }
  VectorOperation lanewiseOf(size_t accumulator) const {
    return lanewise(operationOf(accumulator)).value_or(VectorOperation::kAdd);
  }
  Node* identity(size_t i) {
    return compose_.constant(shapeOf(i), VectorComposer::identityOf(lanewiseOf(i), shapeOf(i)));
  }

  BasicBlock& newBlock(float frequency) { return *graph_.newBlock(frequency); }
  void goTo(BasicBlock& next) {
    Graph::append(*block_, graph_.newNode(op::Goto{}, {}, origin()));
    Graph::link(*std::exchange(block_, &next), next);
  }

  // What is the same for every vector is computed once, and so is anything else within a block.
  Node* place(Node* node) {
    const auto isFromBefore = [&](const Node* input) {
      return input->isFloating() || input->block->index <= setup_->index;
    };
    const bool isShared =
        setup_ != nullptr && node->isPure() && std::ranges::all_of(node->inputs, isFromBefore);
    BasicBlock& block = isShared ? *setup_ : *block_;
    for (Node* known : block.nodes) {
      if (node->isPure() && std::ranges::equal(known->inputs, node->inputs) &&
          areSame(known->operation, node->operation))
        return known;
    }
    node->block = &block;
    block.nodes.insert(block.nodes.end() - (isShared ? 1 : 0), node);
    return node;
  }

  void addVector(const Iterations& iterations, std::span<Accumulator> accumulators) {
    const auto firstValueOf = [&](Node& node) { return preamble_.firstValueOf(node); };
    const auto addressOf = [&](const Node& access) { return preamble_.addressOf(access); };
    [[maybe_unused]] const bool isTranslated = translate(
        {candidate_, reducer_, compose_, firstValueOf, addressOf}, iterations, accumulators);
    assert(isTranslated);
  }

  void addPart(Node* iterations) {
    addVector({plan_.lanes, done_, 0, iterations}, plan_.accumulators);
    done_ = compose_.scalar(kAdd, done_, iterations);
  }

  // The widest store gains most, or else the widest load.
  void align() {
    const auto gainOf = [&](const Node* node) {
      if (!candidate_.walks(*node)) return 0U;
      const uint32_t bytes = VectorShape{node->place().type, plan_.lanes}.bytes();
      return bytes < kSmallestAligned ? 0 : bytes + (node->has(kWrites) ? bytes + 1 : 0);
    };
    const Node* access = std::ranges::max(candidate_.nodes, {}, gainOf);
    if (gainOf(access) == 0) return;
    const uint32_t shift = sizeShift(access->place().type);
    const auto [base, offset] = preamble_.addressOf(*access);
    Node* bytes = compose_.scalar(kAdd, base, offset + (candidate_.rises ? 0 : 1 << shift));
    if (candidate_.rises)
      bytes = compose_.add(op::Unary{UnaryOperation::kNegate, Kind::kLong}, {bytes});
    Node* iterations =
        compose_.scalar(kAnd, compose_.scalar(kShiftRightUnsigned, bytes, shift), plan_.lanes - 1);
    addPart(compose_.scalar(kMinimum, iterations, count_));
  }

  // Each copy has accumulators of its own, so that none waits for another.
  void addLoop(size_t copies, float rounds) {
    const auto stride = static_cast<int64_t>(copies * plan_.lanes);
    Node* last = compose_.scalar(kAdd, count_, -stride);
    BasicBlock& header = newBlock(entries_ * (rounds + 1));
    goTo(header);
    done_ = graph_.newPhi(header, {done_, done_});
    std::vector<std::vector<Accumulator>> phis(copies, plan_.accumulators);
    for (size_t copy = 0; copy < copies; ++copy) {
      for (size_t i = 0; i < phis[copy].size(); ++i) {
        Node* first = copy == 0 ? phis[copy][i].lanes : identity(i);
        phis[copy][i].lanes = graph_.newPhi(header, {first, first});
      }
    }
    const Predicate stays = Predicate::compare(done_, Condition::kLessOrEqual, last);
    Graph::append(header, graph_.newTester(op::Branch{}, stays, origin()));

    Graph::link(header, *(block_ = &newBlock(entries_ * rounds)));
    for (size_t copy = 0; copy < copies; ++copy) {
      std::vector<Accumulator> next = phis[copy];
      addVector({plan_.lanes, done_, static_cast<int32_t>(copy * plan_.lanes)}, next);
      for (size_t i = 0; i < next.size(); ++i) phis[copy][i].lanes->inputs[1] = next[i].lanes;
    }
    done_->inputs[1] = compose_.scalar(kAdd, done_, stride);
    goTo(header);

    Graph::link(header, *(block_ = &newBlock(entries_)));
    plan_.accumulators = phis[0];
    for (const std::vector<Accumulator>& others : std::span(phis).subspan(1)) {
      for (size_t i = 0; i < others.size(); ++i) {
        Node*& lanes = plan_.accumulators[i].lanes;
        lanes = compose_.binary(lanewiseOf(i), shapeOf(i), lanes, others[i].lanes);
      }
    }
  }

  // What the header's phi holds after the vectors.
  Node* valueAfter(Node& phi) {
    if (const std::optional<int64_t> stride = candidate_.strideOf(phi)) {
      Node* steps = compose_.scalarAs(phi.kind, done_);
      if (*stride != 1) steps = compose_.scalar(kMultiply, steps, *stride);
      return compose_.scalar(kAdd, steps, phi.inputs[0]);
    }
    const auto i = static_cast<size_t>(std::ranges::find(candidate_.accumulators, &phi) -
                                       candidate_.accumulators.begin());
    Node* gathered = compose_.reduce(lanewiseOf(i), shapeOf(i), plan_.accumulators[i].lanes);
    return compose_.scalar(operationOf(i), gathered, phi.inputs[0]);
  }

  void enterOldLoop() {
    BasicBlock& join = newBlock(entries_);
    for (Node* phi : loop_.header->phis) {
      std::vector<Node*> inputs(preamble_.bypasses().size() + 1, phi->inputs[0]);
      inputs[0] = valueAfter(*phi);
      graph_.newPhi(join, inputs);
    }
    goTo(join);
    for (BasicBlock* bypass : preamble_.bypasses()) {
      block_ = bypass;
      goTo(join);
    }
    Graph::append(join, graph_.newNode(op::Goto{}, {}, origin()));
    join.successors.push_back(loop_.header);
    loop_.header->predecessors[0] = &join;
    for (size_t i = 0; i < join.phis.size(); ++i) loop_.header->phis[i]->inputs[0] = join.phis[i];
    // So few iterations are left that unrolling passes the loop by.
    const float share = kFewestInPart * entries_ / loop_.header->frequency;
    for (BasicBlock* block : graph_.blocksOf(loop_)) block->frequency *= share;
  }

  Graph& graph_;
  const Reducer& reducer_;
  const VectorCandidate& candidate_;
  const Loop& loop_;
  Plan plan_;
  const float entries_;
  const float vectorsInRun_;
  BasicBlock* block_;
  BasicBlock* setup_ = nullptr;  // the preamble's last block. Any later one is newer.
  VectorComposer compose_;
  VectorPreamble preamble_;
  Node* count_ = nullptr;  // of the iterations to run
  Node* done_ = nullptr;   // and of those that have run
};

}  // namespace

void vectorizeLoops(Graph& graph, Inquiry& inquiry) {
  if (VectorAssembler::size() == 0) return;
  // What it knows at the method's entry holds in any loop.
  Reducer reducer(graph, inquiry);
  reducer.block = graph.blocks[0];
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    if (loop->preheader().frequency <= 0 || iterationsOf(*loop) < kFewestIterations) continue;
    const std::optional<VectorCandidate> candidate = VectorCandidate::of(graph, *loop);
    if (!candidate) continue;
    if (std::optional<Plan> plan = planFor(graph, reducer, *candidate)) {
      graph.verdicts.success(loop->start(), "the loop runs in vectors");
      Vectorizer(graph, reducer, *candidate, *std::move(plan)).run();
      changed = true;
    } else {
      graph.verdicts.miss(
          loop->start(),
          "not vectorized: an iteration needs the one before, or vectors lack an operation");
    }
  }
  if (changed) graph.order();
}

}  // namespace breve::jit
