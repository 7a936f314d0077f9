// The passes between building a graph and allocating its registers. Each takes an ordered graph
// whose uses are current, and leaves it so. Those with a result say whether they changed anything.
#pragma once

#include "jit/optimizer/inquiry.h"

namespace breve::jit {

// Replaces each phi that merges only one value.
void removeRedundantPhis(Graph& graph);
// Only gives them their replacements. False if there is none.
bool replaceRedundantPhis(const Graph& graph);

// Runs every node through a Reducer again, and folds the branches whose outcome is known.
void simplify(Graph& graph, Inquiry& inquiry);

// Copies a merge's block for the edges that decide its test, which `simplify` then folds.
bool threadJumps(Graph& graph);

// Puts the null check and the receiver guard that follow a cast before it, which `simplify` then
// drops.
bool sharpenCasts(Graph& graph);

// Escape analysis: replaces the objects that never leave the method with their fields' values.
bool removeAllocations(Graph& graph);

// Gives a verdict on each allocation that remains.
void explainAllocations(Graph& graph);

// Lets an object that escapes only on a rare path be allocated there. Drops every op::Escape.
bool copyAtRareEscapes(Graph& graph);

// Replaces a phi of new objects that is only read with a phi for each field, and removes the boxes
// of primitives that are only unboxed again.
bool removeMergedObjects(Graph& graph, Inquiry& inquiry);

// Gives a phi that has no type what holds of all its inputs.
bool inferPhiTypes(Graph& graph);

// Gives an exact type to each phi that only ever holds objects of one of the Vector API's classes.
bool findVectorClasses(Graph& graph);

// Keeps those objects' lanes in registers, and allocates a box only where one escapes.
bool unboxVectors(Graph& graph, Inquiry& inquiry);

// Moves what does not change in a loop, guards too, to before it.
bool hoistInvariants(Graph& graph, Inquiry& inquiry);

// Copies a small loop for each outcome of an invariant branch, which `simplify` then folds.
bool unswitchLoops(Graph& graph);

// Turns the `!=` at which a loop ends into `<` or `>`.
bool orderLoopLimits(Graph& graph);

// Lets a loop that counts in a long count in an int.
bool narrowLongCounters(Graph& graph);

// Replaces the checks of a counted loop's index with checks of its two ends before the loop.
bool removeRangeChecks(Graph& graph);

// Gives a verdict on each check of an index that remains in a loop.
void explainChecksInLoops(Graph& graph);

// Checks only the lowest and the highest of indexes that differ by constants.
bool mergeNeighbouringChecks(Graph& graph);

// Small loops that are sure to end soon need no safepoint.
bool removePollsOfShortLoops(Graph& graph);

// Turns small, unpredictable branches into selects, and masks into tests of bits. No Reducer may
// follow.
void chooseTestForms(Graph& graph);

// Runs most or all iterations of simple loops over memory in vectors, before the loop itself.
void vectorizeLoops(Graph& graph, Inquiry& inquiry);

void removeDeadCode(Graph& graph);

// Lets several iterations of a small counted loop share one test and one poll. Dead code is gone.
void unrollLoops(Graph& graph);

// Lets an access through Unsafe do the last steps of its address's arithmetic.
void foldAddresses(Graph& graph);

// Lets the tests of one receiver for several classes share their loads.
void shareLoadsOfClassChains(Graph& graph);

// The last: folds null checks into the accesses that follow, drops what only deoptimization needs,
// and decides on barriers and polls.
void prepareForCode(Graph& graph);

}  // namespace breve::jit
