// Small graphs that are made by hand, for the tests of passes.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "jit/optimizer/inquiry.h"
#include "jit/optimizer/ir/checker.h"
#include "jit/optimizer/ir/printer.h"
#include "vm/base/arena.h"
#include "vm/classes/creation.h"
#include "vm/classes/loader.h"
#include "vm/threads/thread.h"

namespace breve::jit {

class GraphTest : public testing::Test {
 protected:
  // The blocks after a branch, where its test holds and where it fails.
  struct Fork {
    BasicBlock* holds;
    BasicBlock* fails;
  };

  GraphTest() { method_.body = arena_.make<MethodBody>(); }
  ~GraphTest() override {
    inquiry_.reset();
    thread_.detach();
  }

  Node* integer(int32_t value) { return graph.constant(Kind::kInt, value); }
  Node* null() { return graph.constant(Kind::kReference, 0); }
  Node* parameter(Kind kind) { return add(op::Parameter{kind, placer_.next(kind)}); }
  Node* binary(BinaryOperation operation, Node* left, Node* right) {
    return add(op::Binary{operation}, {left, right});
  }

  template <typename Op>
  Node* add(const Op& operation, Inputs inputs = {}) {
    return append(graph.newNode(operation, inputs, {&scope_}));
  }
  Node* guard(const Predicate& predicate, DeoptCause cause) {
    return append(graph.newTester(op::Guard{.cause = cause}, predicate, {&scope_}));
  }
  void checkNull(Node* object) {
    guard(Predicate::compare(object, Condition::kNotEqual, null()), DeoptCause::kNullCheck);
  }

  Fork branch(const Predicate& predicate, float likelihood = 0.5F) {
    append(graph.newTester(op::Branch{}, predicate, {&scope_}));
    const Fork fork{graph.newBlock(block->frequency * likelihood),
                    graph.newBlock(block->frequency * (1 - likelihood))};
    Graph::link(*block, *fork.holds);
    Graph::link(*block, *fork.fails);
    return fork;
  }

  // Ends both arms, and goes on with a phi of their values.
  Node* join(Fork fork, Node* ifHolds, Node* ifFails) {
    BasicBlock* joined = graph.newBlock(fork.holds->frequency + fork.fails->frequency);
    for (BasicBlock* arm : {fork.holds, fork.fails}) {
      block = arm;
      jump(*joined);
    }
    block = joined;
    return graph.newPhi(*joined, {ifHolds, ifFails});
  }

  // for (int index = 0; index < limit; index++) body(index), which usually runs a hundred times.
  void countTo(Node* limit, FunctionRef<void(Node* index)> body) {
    add(op::LoopEntry{});
    BasicBlock& header = *graph.newBlock(block->frequency * 100);
    jump(header);
    block = &header;
    Node* index = graph.newPhi(header, {integer(0), integer(0)});
    add(op::Poll{op::Poll::Site::kLoop});
    const Fork fork = branch(Predicate::compare(index, Condition::kLess, limit), 0.99F);
    block = fork.holds;
    body(index);
    index->inputs[1] = binary(BinaryOperation::kAdd, index, integer(1));
    jump(header);
    block = fork.fails;
  }

  Class& newClass(std::string_view name, Class* superclass = nullptr) {
    Class& type = *arena_.make<Class>();
    type.name = name;
    type.loader = &Loader::boot();
    type.arena = &arena_;
    type.superclass = superclass;
    indexSupertypes(type);
    return type;
  }

  Object* newMirror() { return arena_.make<Object>(); }

  Place newField(Class& holder, std::string_view name, BasicType type) {
    Field& field = *arena_.make<Field>();
    field.identify(holder, arena_.copy(name), arena_.copy(std::string_view("?")));
    field.type = type;
    field.offset = nextOffset_ += 8;
    return Place::ofField(field);
  }

  // As if optimized code had deoptimized for that cause.
  void noteFailure(DeoptCause cause) {
    method_.holder = &newClass("Holder");
    recordFailure(method_, 0, cause);
  }

  // The graph as text. It must be sound before the pass and after it.
  template <typename Pass>
  std::string after(Pass pass) {
    graph.order();
    EXPECT_EQ(findFault(graph), "") << describe(graph);
    if constexpr (std::is_invocable_v<Pass, Graph&>) {
      pass(graph);
    } else {
      pass(graph, *inquiry_);
    }
    EXPECT_EQ(findFault(graph), "") << describe(graph);
    return describe(graph);
  }

  Graph graph;
  BasicBlock* block = graph.newBlock(1);  // to which nodes are added
  std::vector<Node*> locals;              // of the frame states from here on

 private:
  Node* append(Node* node) {
    if (node->has(kNeedsState)) {
      node->state = graph.make<FrameState>(&scope_, 0U, false, nullptr,
                                           graph.makeArray<Node*>(locals.size()));
      std::ranges::copy(locals, node->state->values.begin());
    }
    Graph::append(*block, node);
    return node;
  }

  void jump(BasicBlock& target) {
    add(op::Goto{});
    Graph::link(*block, target);
  }

  Thread& thread_ = Thread::attach();
  Arena arena_;
  Method method_;
  Scope scope_{&method_, nullptr, 0, 0};
  std::optional<Inquiry> inquiry_{std::in_place, thread_, graph};
  ArgumentPlacer placer_;
  uint32_t nextOffset_ = 0;
};

// Of a graph's text: exactly that many of its lines contain a match.
MATCHER_P2(hasLines, count, pattern, "") {
  int found = 0;
  std::istringstream lines(arg);
  for (std::string line; std::getline(lines, line);)
    found += testing::Matches(testing::ContainsRegex(pattern))(line) ? 1 : 0;
  *result_listener << "where " << found << " lines match:\n" << arg;
  return found == count;
}

}  // namespace breve::jit
