// The checker finds what a faulty pass would leave behind.
#include "tests/jit/optimizer/graph_test.h"

namespace breve::jit {
namespace {

using testing::HasSubstr;

class Checker : public GraphTest {
 protected:
  std::string fault() {
    add(op::Return{});
    graph.order();
    return findFault(graph);
  }

  Node* x = parameter(Kind::kInt);
};

TEST_F(Checker, FindsAnInputOfTheWrongKind) {
  add(op::ArrayLength{}, {x});
  EXPECT_THAT(fault(), HasSubstr("other inputs"));
}

TEST_F(Checker, FindsAMissingInput) {
  add(op::Binary{BinaryOperation::kAdd}, {x});
  EXPECT_THAT(fault(), HasSubstr("other inputs"));
}

TEST_F(Checker, FindsAPayloadThatWasChangedBehindItsEffects) {
  add(op::MemoryFence{Fence::kRelease})->as<op::MemoryFence>().fence = Fence::kFull;
  EXPECT_THAT(fault(), HasSubstr("other effects"));
}

TEST_F(Checker, FindsASafepointWithoutAState) {
  add(op::Poll{op::Poll::Site::kLoop})->state = nullptr;
  EXPECT_THAT(fault(), HasSubstr("lacks a state"));
}

TEST_F(Checker, FindsAStateThatNamesAValueOfAnotherPath) {
  const Fork fork = branch(Predicate::compare(x, Condition::kLess, integer(0)));
  block = fork.holds;
  locals = {binary(BinaryOperation::kAdd, x, x)};
  join(fork, x, x);
  add(op::Poll{op::Poll::Site::kLoop});
  EXPECT_THAT(fault(), HasSubstr("does not dominate"));
}

TEST_F(Checker, FindsAPhiOfTwoKinds) {
  join(branch(Predicate::compare(x, Condition::kLess, integer(0))), x, null());
  EXPECT_THAT(fault(), HasSubstr("bad input"));
}

TEST(IrOperations, AreTheSameOnlyWithTheSamePayload) {
  const op::Unary negation{UnaryOperation::kNegate, Kind::kInt};
  EXPECT_TRUE(areSame(negation, negation));
  EXPECT_FALSE(areSame(negation, op::Unary{UnaryOperation::kAbsolute, Kind::kInt}));
  EXPECT_FALSE(areSame(negation, op::Unary{UnaryOperation::kNegate, Kind::kLong}));
  EXPECT_FALSE(areSame(op::Convert{Kind::kInt}, op::MoveBits{Kind::kInt}));
}

}  // namespace
}  // namespace breve::jit
