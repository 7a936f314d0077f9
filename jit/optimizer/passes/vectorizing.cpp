// The loop itself is left as it is. Its preheader works out how many iterations are sure to pass
// every test and not to overlap in memory, and one node runs them in vectors. The loop starts where
// that stopped, so it handles the last few iterations, the exits and any failing check.
//
// No safepoint comes between taking an element's address and using it. As in System.arraycopy, a
// safepoint waits for one pass over the arrays at most.
#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/passes/vector_translation.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;

// Shorter loops would not repay the work of the preheader.
constexpr float kFewestIterations = 8;
constexpr size_t kMostNodes = 80;
constexpr int kMostTerms = 4;

// An iteration passes a test while `counter` is less than `limit`, or equal to it.
struct Bound {
  Node* counter;
  Node* limit;
  bool isInclusive;
  bool isUnsigned;
};

std::optional<Bound> boundOf(const SimpleLoop& simple, const Node& test) {
  if (test.inputs[0]->kind != Kind::kInt) return std::nullopt;
  const bool isReversed = test.is<op::Branch>() && simple.loop.contains(*test.block->successors[1]);
  const Condition stays = isReversed ? negated(test.test()->condition) : test.test()->condition;
  const bool isLess = stays == kLess || stays == kLessOrEqual || stays == kBelow;
  const bool isGreater = stays == kGreater || stays == kGreaterOrEqual || stays == kAbove;
  const Bound bound{test.inputs[isLess ? 0 : 1], test.inputs[isLess ? 1 : 0],
                    stays == kLessOrEqual || stays == kGreaterOrEqual, stays >= kBelow};
  const bool isBound = (isLess || isGreater) && simple.counts(*bound.counter) &&
                       simple.loop.isInvariant(*bound.limit);
  return isBound ? std::optional(bound) : std::nullopt;
}

// Whether `node` is the accumulator with terms combined into it, which are then noted.
bool gatherTerms(SimpleLoop& simple, const Node& node, int depth) {
  if (&node == simple.accumulator) return true;
  if (depth == kMostTerms || !node.isBinary(simple.reduction)) return false;
  for (const size_t side : {0, 1}) {
    if (!gatherTerms(simple, *node.inputs[side], depth + 1)) continue;
    simple.terms.push_back(node.inputs[1 - side]);
    return true;
  }
  return false;
}

// Floats are never reduced, as the order of their sums matters.
bool findReduction(SimpleLoop& simple, Node& phi) {
  if (simple.accumulator != nullptr || (phi.kind != Kind::kInt && phi.kind != Kind::kLong))
    return false;
  const auto* combining = phi.inputs[1]->tryAs<op::Binary>();
  if (combining == nullptr) return false;
  simple.accumulator = &phi;
  simple.reduction = combining->operation;
  constexpr std::array kAssociative = {kAdd, kMultiply, kAnd, kOr, kXor, kMinimum, kMaximum};
  return std::ranges::count(kAssociative, simple.reduction) != 0 &&
         gatherTerms(simple, *phi.inputs[1], 0);
}

bool admit(SimpleLoop& simple, Node& node) {
  if (node.isCheck()) {
    simple.tests.push_back(&node);
    return boundOf(simple, node).has_value();
  }
  simple.nodes.push_back(&node);
  if (simple.nodes.size() > kMostNodes) return false;
  if (node.has(kReads | kWrites)) return node.place().ordering == Ordering::kPlain;
  return node.isPure() || node.is<op::Poll>() || node.is<op::Goto>();
}

std::optional<SimpleLoop> asSimple(const Graph& graph, const Loop& loop) {
  if (loop.header->predecessors.size() != 2) return std::nullopt;
  SimpleLoop simple{loop};
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    if (block != loop.header && block->predecessors.size() != 1) return std::nullopt;
    if (!std::ranges::all_of(block->nodes, [&](Node* node) { return admit(simple, *node); }))
      return std::nullopt;
  }
  for (Node* phi : loop.header->phis) {
    if (stepOf(*phi, loop) == 0 && !findReduction(simple, *phi)) return std::nullopt;
  }
  return simple.tests.empty() ? std::nullopt : std::optional(std::move(simple));
}

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const SimpleLoop& simple, const VectorTranslation& translation)
      : graph_(graph), simple_(simple), translation_(translation), preheader_(graph, simple.loop) {}

  void run() {
    Node* count = avoidOverlaps(countPassingIterations());
    count = preheader_.add(op::Convert{Kind::kInt}, {count});
    std::vector<Node*> inputs = {count};
    for (Node* input : translation_.inputs) {
      const bool isValue = simple_.loop.isInvariant(*input) || input->is<op::Phi>();
      inputs.push_back(isValue ? firstValueOf(input) : addressOf(*input));
    }
    Node* accumulator = simple_.accumulator;
    const op::VectorLoop vectorLoop{graph_.make<VectorProgram>(translation_.program),
                                    accumulator == nullptr ? Kind::kVoid : accumulator->kind};
    Node* reduced = preheader_.add(vectorLoop, inputs);
    for (Node* phi : simple_.loop.header->phis) {
      Node*& start = phi->inputs[0];
      const int64_t step = stepOf(*phi, simple_.loop);
      start = phi == accumulator
                  ? binary(simple_.reduction, reduced, start)
                  : binary(kAdd, step == 1 ? count : binary(kMultiply, count, step), start);
    }
  }

 private:
  Node* binary(BinaryOperation operation, Node* left, Node* right) {
    if ((operation == kAdd || operation == kSubtract) && right->isConstant(0)) return left;
    return preheader_.add(op::Binary{operation}, {left, right});
  }
  Node* binary(BinaryOperation operation, Node* left, int64_t right) {
    return binary(operation, left, graph_.constant(left->kind, right));
  }

  Node* widen(Node* value, bool isUnsigned = false) {
    if (value->isConstant())
      return graph_.constant(Kind::kLong, isUnsigned ? value->bits() & UINT32_MAX : value->bits());
    Node* wide = preheader_.add(op::Convert{Kind::kLong}, {value});
    return isUnsigned ? binary(kAnd, wide, UINT32_MAX) : wide;
  }

  // Of an invariant or of something that counts.
  Node* firstValueOf(Node* node) {
    if (simple_.loop.isInvariant(*node)) return node;
    if (node->is<op::Phi>()) return node->inputs[0];
    Node* left = firstValueOf(node->inputs[0]);
    return binary(node->as<op::Binary>().operation, left, firstValueOf(node->inputs[1]));
  }

  Node* addressOf(const Node& access) {
    for (const auto& [known, address] : addresses_) {
      if (reachSamePlace(*known, access)) return address;
    }
    Node* address = preheader_.add(op::MoveBits{Kind::kLong}, {access.inputs[0]});
    const Place& place = access.place();
    int64_t offset = place.offset;
    if (Node* index = access.index() == nullptr ? nullptr : widen(firstValueOf(access.index()))) {
      if (index->isConstant()) {
        offset += index->bits() << place.shift;
      } else {
        address = binary(kAdd, address,
                         binary(kShiftLeft, index, graph_.constant(Kind::kInt, place.shift)));
      }
    }
    return addresses_.emplace_back(&access, binary(kAdd, address, offset)).second;
  }

  // In 64 bits, and in whole vectors. Since arrays are walked, it fits an int.
  Node* countPassingIterations() {
    Node* count = nullptr;
    for (const Node* test : simple_.tests) {
      const Bound bound =
          boundOf(simple_, *test).value();  // NOLINT(bugprone-unchecked-optional-access): admitted
      Node* limit = binary(kAdd, widen(bound.limit, bound.isUnsigned), bound.isInclusive ? 1 : 0);
      Node* passing =
          binary(kSubtract, limit, widen(firstValueOf(bound.counter), bound.isUnsigned));
      count = count == nullptr ? passing : binary(kMinimum, count, passing);
    }
    return binary(kAnd, binary(kMaximum, count, int64_t{0}), -int64_t{translation_.program.lanes});
  }

  // A vector does the earlier access of several iterations before the later access of any, which is
  // wrong if the later one runs a little ahead. A fixed element is read only once.
  Node* avoidOverlaps(Node* count) {
    const auto dropIfBelow = [&](Node* distance, Node* size) {
      count = preheader_.add(op::Select{{.condition = kBelow}, Kind::kLong},
                             {distance, size, graph_.constant(Kind::kLong, 0), count});
    };
    const std::vector<Node*>& accesses = translation_.accesses;
    for (size_t i = 0; i < accesses.size(); ++i) {
      for (const Node* later : std::span(accesses).subspan(i + 1)) {
        const Node* earlier = accesses[i];
        const bool writes = earlier->has(kWrites) || later->has(kWrites);
        if (!writes || earlier->place().type != later->place().type || areInStep(*earlier, *later))
          continue;
        if (!simple_.walks(*earlier)) std::swap(earlier, later);
        const uint32_t shift = sizeShift(earlier->place().type);
        Node* ahead = addressOf(*later);
        Node* distance = binary(kSubtract, ahead, addressOf(*earlier));
        if (simple_.walks(*later)) {
          dropIfBelow(
              binary(kAdd, distance, -1),
              graph_.constant(Kind::kLong, (int64_t{translation_.program.lanes} << shift) - 1));
        } else {
          dropIfBelow(distance, binary(kShiftLeft, count, graph_.constant(Kind::kInt, shift)));
        }
      }
    }
    return count;
  }

  Graph& graph_;
  const SimpleLoop& simple_;
  const VectorTranslation& translation_;
  Preheader preheader_;
  std::vector<std::pair<const Node*, Node*>> addresses_;
};

}  // namespace

void vectorizeLoops(Graph& graph) {
  if (VectorAssembler::size() == 0) return;
  for (const Loop* loop : graph.loops) {
    if (loop->header->frequency < kFewestIterations * loop->preheader().frequency) continue;
    const std::optional<SimpleLoop> simple = asSimple(graph, *loop);
    if (!simple) continue;
    const std::optional<VectorTranslation> translation = translate(*simple);
    if (translation && std::ranges::any_of(translation->accesses, [&](const Node* access) {
          return simple->walks(*access);
        }))
      Vectorizer(graph, *simple, *translation).run();
  }
}

}  // namespace breve::jit
