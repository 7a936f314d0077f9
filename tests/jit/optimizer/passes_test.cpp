// Each pass on a small graph: what it must do there, and what it must leave alone.
#include "jit/optimizer/passes/passes.h"

#include "jit/assembler/vector_assembler.h"
#include "tests/jit/optimizer/graph_test.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;
using testing::AllOf;

const Place kIntElement = Place::ofElement(BasicType::kInt);

class Passes : public GraphTest {
 protected:
  Passes() {
    box.fields = {const_cast<Field*>(count.field), 1};
    box.mirror = newMirror();
  }

  void checkIndex(Node* index, Node* length) {
    guard(Predicate::compare(index, kBelow, length), DeoptCause::kRangeCheck);
  }

  // for (...) array[index] = array[index] + 1
  void incrementAll() {
    Node* array = parameter(Kind::kReference);
    countTo(add(op::ArrayLength{}, {array}), [&](Node* index) {
      Node* element = add(op::Load{kIntElement}, {array, index});
      add(op::Store{kIntElement}, {array, index, binary(kAdd, element, integer(1))});
    });
    add(op::Return{});
  }

  Class& object = newClass("Object");
  Class& box = newClass("Box", &object);
  const Place count = newField(box, "count", BasicType::kInt);
  const Place content = newField(box, "content", BasicType::kReference);
};

TEST_F(Passes, SimplifyFoldsConstantsAndMergesEqualNodes) {
  Node* x = parameter(Kind::kInt);
  Node* eight = binary(kAdd, integer(3), integer(5));
  Node* first = binary(kMultiply, x, eight);
  add(op::Return{}, {binary(kOr, first, binary(kSubtract, binary(kMultiply, x, eight), x))});
  EXPECT_THAT(after(simplify), AllOf(hasLines(1, "shift-left v0 3"), hasLines(0, "multiply|add")));
}

TEST_F(Passes, SimplifyReadsAFieldAgainOnlyAfterAFence) {
  Node* holder = parameter(Kind::kReference);
  add(op::Store{count}, {holder, integer(7)});
  Node* known = add(op::Load{count}, {holder});
  add(op::MemoryFence{Fence::kAcquire});
  add(op::Return{}, {binary(kAdd, add(op::Load{count}, {holder}), known)});
  EXPECT_THAT(after(simplify), AllOf(hasLines(1, "load field"), hasLines(1, "add v[0-9]+ 7")));
}

TEST_F(Passes, SimplifyDropsABranchThatAGuardHasDecided) {
  Node* x = parameter(Kind::kInt);
  guard(Predicate::compare(x, kGreater, integer(10)), DeoptCause::kColdBranch);
  Node* result = join(branch(Predicate::compare(x, kLess, integer(0))), integer(1), integer(2));
  add(op::Return{}, {result});
  EXPECT_THAT(after(simplify), AllOf(hasLines(0, "= branch|phi"), hasLines(1, "return 2")));
}

TEST_F(Passes, JumpThreadingSkipsATestOfMergedConstants) {
  Node* x = parameter(Kind::kInt);
  Node* flag = join(branch(Predicate::compare(x, kLess, integer(0))), integer(1), integer(0));
  const Fork again = branch(Predicate::compare(flag, kNotEqual, integer(0)));
  add(op::Return{}, {join(again, x, integer(5))});
  after(threadJumps);
  EXPECT_THAT(after(simplify), AllOf(hasLines(1, "branch <"), hasLines(0, "branch !=")));
}

TEST_F(Passes, UnswitchingCopiesALoopForAnInvariantBranch) {
  Node* flag = parameter(Kind::kInt);
  Node* array = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* index) {
    const Fork fork = branch(Predicate::compare(flag, kNotEqual, integer(0)));
    add(op::Store{kIntElement}, {array, index, join(fork, index, integer(7))});
  });
  add(op::Return{});
  after(unswitchLoops);
  EXPECT_THAT(after(simplify), AllOf(hasLines(1, "branch != v0"), hasLines(2, "store"),
                                     hasLines(1, "store.* 7"), hasLines(2, "= phi")));
}

TEST_F(Passes, NeighbouringChecksKeepsTheLowestAndTheHighest) {
  Node* length = add(op::ArrayLength{}, {parameter(Kind::kReference)});
  Node* index = parameter(Kind::kInt);
  for (const int32_t offset : {1, -2, 5, 3})
    checkIndex(binary(kAdd, index, integer(offset)), length);
  for (const int32_t constant : {0, 7, 2}) checkIndex(integer(constant), length);
  add(op::Return{});
  after(mergeNeighbouringChecks);
  EXPECT_THAT(after(removeDeadCode),
              AllOf(hasLines(3, "sharper-check"), hasLines(0, "range-check"),
                    hasLines(2, "add v[0-9]+ (-2|5)"), hasLines(1, "guard.* 7 ")));
}

TEST_F(Passes, NeighbouringChecksLeavesOneThatABranchProtects) {
  Node* length = add(op::ArrayLength{}, {parameter(Kind::kReference)});
  checkIndex(integer(0), length);
  const Fork fork = branch(Predicate::compare(parameter(Kind::kInt), kLess, integer(0)), 0.9F);
  block = fork.holds;
  checkIndex(integer(9), length);
  add(op::Return{}, {join(fork, integer(1), integer(2))});
  EXPECT_THAT(after(mergeNeighbouringChecks), hasLines(2, "range-check"));
}

TEST_F(Passes, SimplifyAsksOfAMaskedIndexOnlyThatTheArrayIsNotEmpty) {
  Node* length = add(op::ArrayLength{}, {parameter(Kind::kReference)});
  Node* mask = binary(kAdd, length, integer(-1));
  checkIndex(binary(kAnd, parameter(Kind::kInt), mask), length);
  checkIndex(binary(kAnd, mask, parameter(Kind::kInt)), length);
  add(op::Return{});
  EXPECT_THAT(after(simplify),
              AllOf(hasLines(1, "guard"), hasLines(1, "guard range-check > v[0-9]+ 0")));
}

TEST_F(Passes, CastMergingPutsTheSharperChecksFirst) {
  Node* value = parameter(Kind::kReference);
  guard({{TestKind::kInstance, kEqual, true, true, &object}, value}, DeoptCause::kTypeCheck);
  checkNull(value);
  guard({{.kind = TestKind::kExact, .type = &box}, value}, DeoptCause::kReceiver);
  add(op::Return{});
  EXPECT_THAT(after(sharpenCasts),
              testing::ContainsRegex("sharper-check != .*sharper-check exactly Box.*type-check"));
}

TEST_F(Passes, EscapeAnalysisTurnsAnAtomicUpdateIntoArithmetic) {
  Node* step = parameter(Kind::kInt);
  Node* counter = add(op::New{&box});
  add(op::Atomic{op::Atomic::Action::kFetchAndAdd, BasicType::kInt},
      {counter, graph.constant(Kind::kLong, count.offset), step});
  add(op::Return{}, {add(op::Load{count}, {counter})});
  EXPECT_THAT(after(removeAllocations),
              AllOf(hasLines(0, "= new|atomic"), hasLines(1, "add 0 v0")));
}

TEST_F(Passes, EscapeAnalysisKeepsAliveWhatARemovedObjectRefersTo) {
  Node* buffer = parameter(Kind::kReference);
  Node* slice = add(op::New{&box});
  add(op::Store{content}, {slice, buffer});
  add(op::KeepAlive{}, {slice});
  add(op::Return{});
  EXPECT_THAT(after(removeAllocations),
              AllOf(hasLines(0, "= new"), hasLines(1, "keep-alive"), hasLines(1, "keep-alive v0")));
}

TEST_F(Passes, EscapeAnalysisTurnsFieldsIntoValues) {
  Node* x = parameter(Kind::kInt);
  Node* made = add(op::New{&box});
  locals = {made};
  add(op::MonitorEnter{}, {made});
  add(op::Store{count}, {made, x});
  const Node* check = guard(Predicate::compare(x, kGreater, integer(0)), DeoptCause::kColdBranch);
  add(op::MonitorExit{}, {made});
  add(op::Return{}, {add(op::Load{count}, {made})});
  EXPECT_THAT(after(removeAllocations),
              AllOf(hasLines(0, "= (new|load|store|monitor)"), hasLines(1, "return v0")));
  ASSERT_NE(check->virtuals, nullptr);
  EXPECT_EQ(check->virtuals->values[0], x);
}

TEST_F(Passes, EscapeAnalysisLeavesAnObjectThatIsStoredElsewhere) {
  Node* holder = parameter(Kind::kReference);
  add(op::Store{content}, {holder, add(op::New{&box})});
  add(op::Return{});
  EXPECT_THAT(after(removeAllocations), hasLines(1, "= new Box"));
}

TEST_F(Passes, MergedObjectsBecomeAPhiForEachField) {
  Node* x = parameter(Kind::kInt);
  const Fork fork = branch(Predicate::compare(x, kLess, integer(0)));
  const auto madeIn = [&](BasicBlock* arm, Node* value) {
    block = arm;
    Node* made = add(op::New{&box});
    add(op::Store{count}, {made, value});
    return made;
  };
  Node* first = madeIn(fork.holds, x);
  Node* merged = join(fork, first, madeIn(fork.fails, integer(7)));
  add(op::Return{}, {add(op::Load{count}, {merged})});
  after(removeMergedObjects);
  EXPECT_THAT(after(removeAllocations),
              AllOf(hasLines(0, "= (new|load)"), hasLines(1, "phi v0 7")));
}

class RareEscapes : public Passes {
 protected:
  // made = new Box(x); if (rarely) holder.content = made;
  void escapeRarely() {
    Node* holder = parameter(Kind::kReference);
    Node* made = add(op::New{&box});
    locals = {made};
    add(op::Store{count}, {made, x});
    const Fork fork = branch(Predicate::compare(x, kLess, integer(0)), 0.1F);
    block = fork.holds;
    add(op::Escape{}, {made});
    add(op::Store{content}, {holder, made});
    join(fork, x, integer(0));
  }

  Node* x = parameter(Kind::kInt);
};

TEST_F(RareEscapes, AllocateOnlyOnTheirPath) {
  escapeRarely();
  add(op::Return{});
  after(copyAtRareEscapes);
  EXPECT_THAT(after(removeAllocations), AllOf(hasLines(1, "= new Box"), hasLines(0, "B0 .*= new"),
                                              hasLines(1, "store field count v[0-9]+ v0")));
}

TEST_F(RareEscapes, MakeNoCopyOfWhatALaterStateHolds) {
  escapeRarely();
  guard(Predicate::compare(x, kNotEqual, integer(5)), DeoptCause::kColdBranch);
  add(op::Return{});
  EXPECT_THAT(after(copyAtRareEscapes),
              AllOf(hasLines(1, "= new Box"), hasLines(1, "B0 .*= new"), hasLines(0, "= escape")));
}

TEST_F(Passes, LoopLimitsTurnAnInequalityIntoAnOrder) {
  Node* limit = parameter(Kind::kInt);
  countTo(limit, [&](Node* index) { index->block->terminator().test()->condition = kNotEqual; });
  add(op::Return{});
  EXPECT_THAT(after(orderLoopLimits),
              AllOf(hasLines(1, "guard long-loop <= 0 v0"), hasLines(1, "in-loop.*branch < ")));
}

TEST_F(Passes, PhiTypesReachAroundALoop) {
  Node* made = add(op::New{&box});
  made->type = {&box, true, true};
  Node* phi = nullptr;
  countTo(parameter(Kind::kInt), [&](Node* index) {
    phi = graph.newPhi(*index->block, {made, null()});
    add(op::KeepAlive{}, {phi});
  });
  add(op::Return{});
  after(inferPhiTypes);
  EXPECT_EQ(phi->type.type, &box);
  EXPECT_TRUE(phi->type.isExact);
  EXPECT_FALSE(phi->type.isNonNull);
}

TEST_F(Passes, HoistingMovesAGuardAndTheLoadThatItProtects) {
  Node* holder = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* /*index*/) {
    checkNull(holder);
    add(op::KeepAlive{}, {add(op::Load{count}, {holder})});
  });
  add(op::Return{});
  EXPECT_THAT(after(hoistInvariants),
              AllOf(hasLines(0, "in-loop.*(guard|load)"), hasLines(1, "guard loop-predicate"),
                    hasLines(1, "in-loop.*keep-alive")));
}

TEST_F(Passes, HoistingLeavesALoadOfWhatTheLoopWrites) {
  Node* first = parameter(Kind::kReference);
  Node* second = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* index) {
    add(op::Store{count}, {second, binary(kAdd, index, add(op::Load{count}, {first}))});
  });
  add(op::Return{});
  EXPECT_THAT(after(hoistInvariants), hasLines(1, "in-loop.*load field"));
}

TEST_F(Passes, HoistingLeavesALoadBelowAGuardThatHasFailedBeforeTheLoop) {
  noteFailure(DeoptCause::kLoopPredicate);
  Node* holder = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* /*index*/) {
    checkNull(holder);
    add(op::KeepAlive{}, {add(op::Load{count}, {holder})});
  });
  add(op::Return{});
  EXPECT_THAT(after(hoistInvariants), hasLines(2, "in-loop.*(guard|load)"));
}

TEST_F(Passes, RangeChecksOfACounterMoveBeforeItsLoop) {
  Node* length = parameter(Kind::kInt);
  countTo(parameter(Kind::kInt), [&](Node* index) {
    checkIndex(index, length);
    checkIndex(binary(kMultiply, index, index), length);
  });
  add(op::Return{});
  EXPECT_THAT(after(removeRangeChecks),
              AllOf(hasLines(1, "in-loop.*range-check"), hasLines(2, "^B0 .*range-check")));
}

TEST_F(Passes, AShortLoopLosesItsPoll) {
  incrementAll();
  EXPECT_THAT(after(removePollsOfShortLoops),
              AllOf(hasLines(0, "poll"), hasLines(4, "guard long-loop")));
}

TEST_F(Passes, ALoopThatHasRunLongKeepsItsPoll) {
  noteFailure(DeoptCause::kLongLoop);
  incrementAll();
  EXPECT_THAT(after(removePollsOfShortLoops), hasLines(1, "poll"));
}

TEST_F(Passes, OnlyAnUnpredictableBranchBecomesASelect) {
  Node* x = parameter(Kind::kInt);
  Node* y = join(branch(Predicate::compare(x, kLess, integer(0))), integer(0), x);
  Node* z = join(branch(Predicate::compare(y, kGreater, integer(9)), 0.01F), integer(9), y);
  add(op::Return{}, {z});
  EXPECT_THAT(after(chooseTestForms), AllOf(hasLines(1, "select <"), hasLines(1, "branch >")));
}

TEST_F(Passes, ABranchWithEmptyArmsIsDropped) {
  Node* x = parameter(Kind::kInt);
  join(branch(Predicate::compare(x, kLess, integer(0)), 0.01F), x, x);
  add(op::Return{}, {x});
  after(simplify);
  EXPECT_THAT(after(chooseTestForms), hasLines(0, "= branch|select"));
}

TEST_F(Passes, VectorizingPutsVectorsBeforeTheLoop) {
  if (VectorAssembler::size() == 0) GTEST_SKIP() << "this CPU has no vectors";
  incrementAll();
  EXPECT_THAT(after(vectorizeLoops), AllOf(testing::ContainsRegex("in-loop[^\n]*vector add"),
                                           hasLines(1, "in-loop.*store element")));
}

TEST_F(Passes, VectorizingLeavesALoopThatStoresAField) {
  Node* holder = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* index) { add(op::Store{count}, {holder, index}); });
  add(op::Return{});
  EXPECT_THAT(after(vectorizeLoops), hasLines(0, "vector"));
}

TEST_F(Passes, DeadCodeGoesUnlessItHasAnEffectOrAStateNamesIt) {
  Node* holder = parameter(Kind::kReference);
  Node* loaded = add(op::Load{count}, {holder});
  binary(kMultiply, loaded, loaded);
  add(op::Load{Place::ofField(*content.field, Ordering::kVolatile)}, {holder});
  locals = {add(op::ClassOf{}, {holder})};
  checkNull(holder);
  add(op::Return{});
  EXPECT_THAT(after(removeDeadCode),
              AllOf(hasLines(0, "multiply|field count"), hasLines(3, "content|class-of|guard")));
}

TEST_F(Passes, UnrollingCopiesTheBodyButNotThePoll) {
  incrementAll();
  EXPECT_THAT(after(unrollLoops), AllOf(hasLines(5, "store element"),
                                        hasLines(1, "store element \\+28"), hasLines(2, "poll")));
}

TEST_F(Passes, UnrollingLeavesALoopWhoseBranchOftenGoesBothWays) {
  Node* array = parameter(Kind::kReference);
  countTo(parameter(Kind::kInt), [&](Node* index) {
    const Fork fork = branch(Predicate::compare(index, kLess, integer(50)));
    add(op::Store{kIntElement}, {array, index, join(fork, index, integer(7))});
  });
  add(op::Return{});
  EXPECT_THAT(after(unrollLoops), hasLines(1, "store"));
}

TEST_F(Passes, UnrollingCopiesBranchesAndGivesTheirAccessesTheirOwnIndex) {
  Node* array = parameter(Kind::kReference);
  countTo(add(op::ArrayLength{}, {array}), [&](Node* index) {
    Node* element = add(op::Load{kIntElement}, {array, index});
    const Fork fork = branch(Predicate::compare(element, kLess, integer(0)), 0.1F);
    block = fork.holds;
    add(op::Store{kIntElement}, {array, index, integer(0)});
    add(op::KeepAlive{}, {join(fork, integer(0), element)});
  });
  add(op::Return{});
  EXPECT_THAT(after(unrollLoops),
              AllOf(hasLines(5, "store element \\+16"), hasLines(5, "keep-alive"),
                    hasLines(1, "load element \\+28")));
}

TEST_F(Passes, ARawAccessToAnObjectTakesOverItsScaleAndOffset) {
  Node* array = parameter(Kind::kReference);
  Node* index = parameter(Kind::kLong);
  Node* scaled = binary(kShiftLeft, index, integer(2));
  Node* load = add(op::Load{Place::raw(BasicType::kReference, 0)},
                   {array, binary(kAdd, scaled, graph.constant(Kind::kLong, 16))});
  add(op::Return{}, {load});
  EXPECT_THAT(after(foldAddresses), hasLines(0, "shift-left|add"));
  EXPECT_TRUE(std::ranges::equal(load->inputs, std::array{array, index}));
  EXPECT_EQ(load->place().shift, 2);
  EXPECT_EQ(load->place().offset, 16);
}

TEST_F(Passes, AnAccessToNativeMemoryTakesOverItsAddressSum) {
  const auto number = [&](int64_t value) { return graph.constant(Kind::kLong, value); };
  Node* start = parameter(Kind::kLong);
  Node* index = parameter(Kind::kLong);
  Node* element = binary(kAdd, binary(kShiftLeft, index, integer(3)), start);
  const Place raw = Place::raw(BasicType::kInt, 0);
  Node* load = add(op::Load{raw}, {null(), binary(kAdd, element, number(4))});
  Node* far = binary(kAdd, start, number(int64_t{1} << 40));
  const Node* store = add(op::Store{raw}, {null(), far, load});
  add(op::Return{});
  EXPECT_THAT(after(foldAddresses), AllOf(hasLines(0, "shift-left"), hasLines(1, "add")));
  EXPECT_TRUE(std::ranges::equal(load->inputs, std::array{start, index}));
  EXPECT_EQ(load->place().shift, 3);
  EXPECT_EQ(load->place().offset, 4);
  EXPECT_TRUE(std::ranges::equal(store->inputs, std::array{far, load}));
}

TEST_F(Passes, ClassChainsLoadTheClassAndAnInheritedFieldOnce) {
  Node* receiver = parameter(Kind::kReference);
  receiver->type = {&box, false, true};
  const Fork fork =
      branch({{.kind = TestKind::kExact, .type = &newClass("Crate", &box)}, receiver});
  block = fork.holds;
  Node* ofCrate = add(op::Load{count}, {receiver});
  block = fork.fails;
  guard({{.kind = TestKind::kExact, .type = &box}, receiver}, DeoptCause::kReceiver);
  Node* ofBox = binary(kAdd, add(op::Load{count}, {receiver}), integer(1));
  add(op::Return{}, {join(fork, ofCrate, ofBox)});
  EXPECT_THAT(after(shareLoadsOfClassChains), AllOf(hasLines(1, "class-of"), hasLines(0, "exactly"),
                                                    hasLines(1, "load"), hasLines(1, "B0 .*load")));
}

TEST_F(Passes, PreparationFoldsANullCheckIntoTheAccessAfterIt) {
  Node* holder = parameter(Kind::kReference);
  Node* array = parameter(Kind::kReference);
  checkNull(holder);
  Node* index = add(op::Load{count}, {holder});
  checkNull(array);
  add(op::Return{}, {add(op::Load{kIntElement}, {array, index})});
  EXPECT_THAT(after(prepareForCode), hasLines(1, "guard null-check != v1"));
  EXPECT_EQ(index->faultCause, DeoptCause::kNullCheck);
}

TEST_F(Passes, PreparationLeavesToDeoptimizationASumThatOnlyItNeeds) {
  Node* x = parameter(Kind::kInt);
  locals = {binary(kAdd, x, integer(1)), binary(kAdd, x, integer(2))};
  guard(Predicate::compare(x, kGreater, integer(0)), DeoptCause::kColdBranch);
  add(op::Return{}, {locals[1]});
  EXPECT_THAT(after(prepareForCode), AllOf(hasLines(1, "add"), hasLines(1, "add v0 2")));
  EXPECT_TRUE(locals[0]->is<op::SumInState>());
}

TEST_F(Passes, PreparationLetsVolatileStoresShareAFenceUnlessALoadParts) {
  Node* holder = parameter(Kind::kReference);
  const auto store = [&](int32_t value) {
    return add(op::Store{Place::ofField(*count.field, Ordering::kVolatile)},
               {holder, integer(value)});
  };
  const Node* first = store(1);
  const Node* beforeLoad = store(2);
  Node* loaded = add(op::Load{content}, {holder});
  const Node* last = store(3);
  add(op::Return{}, {loaded});
  after(prepareForCode);
  EXPECT_EQ(first->place().ordering, Ordering::kRelease);
  EXPECT_EQ(beforeLoad->place().ordering, Ordering::kVolatile);
  EXPECT_EQ(last->place().ordering, Ordering::kVolatile);
}

TEST_F(Passes, PreparationSparesANewObjectItsBarriersUntilASafepoint) {
  Node* value = parameter(Kind::kReference);
  Node* made = add(op::New{&box});
  const Node* early = add(op::Store{content}, {made, value});
  add(op::Poll{op::Poll::Site::kLoop});
  const Node* late = add(op::Store{content}, {made, value});
  const Node* clearing = add(op::Store{content}, {made, null()});
  add(op::Return{});
  after(prepareForCode);
  EXPECT_EQ(early->as<op::Store>().barrier, Barrier::kNone);
  EXPECT_EQ(late->as<op::Store>().barrier, Barrier::kCard);
  EXPECT_EQ(clearing->as<op::Store>().barrier, Barrier::kNone);
}

}  // namespace
}  // namespace breve::jit
