#include "runtime/report/method_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "jit/listing/listing.h"
#include "runtime/process/logging.h"
#include "vm/classes/modules.h"
#include "vm/execution/frames.h"
#include "vm/methods/method_body.h"
#include "vm/methods/profile.h"
#include "vm/methods/tuning.h"

namespace breve::runtime {
namespace {

uint32_t lineAt(const Method& method, uint32_t bci) {
  return std::max(lineNumberAt(method, bci), 0);
}

const char* explain(DeoptCause cause) {
  using enum DeoptCause;
  switch (cause) {
    case kColdBranch: return "a path that had never run was taken";
    case kUnresolved: return "an instruction that had never run was reached";
    case kNullCheck: return "a reference was null";
    case kRangeCheck: return "an index was out of bounds";
    case kTypeCheck: return "a type check failed";
    case kDivisionByZero: return "a divisor was zero";
    case kReceiver:
    case kReceiverAgain: return "the receiver was of an unexpected class";
    case kArrayClass: return "the array was of an unexpected class";
    case kLoopPredicate: return "a check that was moved out of a loop failed";
    case kHandler: return "an exception went to a handler that had never run";
    case kOverride: return "a new class overrides a method that was called directly";
    case kCallSiteTarget: return "a CallSite got a new target";
    case kFinalRewritten: return "a final field was opened to reflection, Unsafe or JNI";
    case kContextGuess: return "shared code behaved otherwise than it had for this caller";
    case kSuperseded: return "newer code was ready for a loop that went on";
    default: return "";
  }
}

void describeLinkage(report::Site& described, const CallSite& site, MethodTable& methods) {
  const Method* target = site.target.acquire();
  if (target == nullptr) {
    described.state = "unlinked";
    return;
  }
  described.target = methods.nameOf(*target);
  if (site.dispatch == Dispatch::kDirect || site.dispatch == Dispatch::kCheckedDirect) {
    described.state = site.state() == CacheState::kEmpty ? "direct" : nameOf(site.state());
    return;
  }
  described.state = nameOf(site.state());
  described.dispatch = site.dispatch == Dispatch::kVtable ? "vtable" : "interface table";
  described.slot = target->slot;
}

void describeReceivers(report::Site& described, const InlineCache& cache, MethodTable& methods) {
  for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
    const CacheEntry entry = cache.entries[i].load();
    if (entry.receiver == nullptr) continue;
    described.receivers.push_back(
        {methods.nameOf(*entry.receiver), methods.nameOf(*entry.target), cache.callsAt(i)});
  }
  described.otherCalls = cache.counts.back();
}

std::string whyNotOptimized(const Method& method) {
  if (settings.topTier != Tier::kOptimizer) return "that tier was turned off";
  if (method.kind != MethodKind::kBytecode) return "it is native";
  if (jit::currentCode(method) == nullptr) return "the template tier had not compiled it";
  const uint32_t calls = method.body->profile->calls().get();
  if (calls >= tuning::kOptimizeCalls) return "the program ended while it waited for the optimizer";
  return fmt::format("its template code had {} of the {} calls that it takes, and no long loop",
                     calls, tuning::kOptimizeCalls);
}

// For each scope of the code, its position in the tree of inlining.
std::vector<std::optional<uint32_t>> positionsOfScopes(const jit::CodeNotes& notes) {
  std::vector<std::optional<uint32_t>> positions(std::max<size_t>(notes.scopes.size(), 1));
  for (uint32_t i = 0; i < notes.inlining.size(); ++i) {
    if (notes.inlining[i].inlinedScope != 0) positions[notes.inlining[i].inlinedScope] = i;
  }
  return positions;
}

std::string whyNotCompiled(const MethodRecord& record, Tier tier) {
  const Method& method = *record.method;
  const MethodBody* body = method.body.acquire();
  if (method.flags.isAbstract()) return "it is abstract";
  if (settings.topTier == Tier::kInterpreter) return "the compilers were turned off";
  if (record.refusals.contains(tier)) return record.refusals.at(tier);
  if (tier == Tier::kOptimizer) return whyNotOptimized(method);
  if (body == nullptr || body->calls.get() == 0) return "it was never called, or only inlined";
  return fmt::format(
      "it was not hot: it had {} of the {} calls, and {} of the {} loop iterations, that it takes",
      body->calls.get(), tuning::kHotCalls, body->loops.get(), tuning::kHotLoops);
}

}  // namespace

void addDeoptimization(const Deoptimized& event, MethodTable& methods) {
  report::Deoptimization next{.time = microseconds(uptime()),
                              .method = methods.of(*event.method).index,
                              .cause = std::string(nameOf(event.cause)),
                              .explanation = explain(event.cause)};
  if (event.endsFrame) {
    next.bci = event.bci;
    next.line = lineAt(*event.method, event.bci);
  }
  auto& all = methods.of(*event.compiled).described.deoptimizations;
  auto same = std::ranges::find_if(all, [&](const report::Deoptimization& each) {
    return each.method == next.method && each.bci == next.bci && each.cause == next.cause;
  });
  if (same == all.end()) same = all.insert(same, next);
  ++same->count;
}

uint64_t callsCountedAt(const CallSite& site) {
  const InlineCache* cache = site.cache.acquire();
  return cache == nullptr ? 0 : std::reduce(cache->counts.begin(), cache->counts.end());
}

void describeSites(MethodRecord& record, MethodTable& methods, uint64_t fewestCalls) {
  const Method& method = *record.method;
  if (method.body == nullptr) return;
  std::vector<report::Site>& sites = record.described.sites;
  for (const CallSite& site : method.body->sites.get()) {
    if (callsCountedAt(site) < fewestCalls) continue;
    sites.push_back({.bci = site.bci,
                     .line = lineAt(method, site.bci),
                     .instruction = jit::describeInstruction(method, site.bci)});
    describeLinkage(sites.back(), site, methods);
    if (site.cache != nullptr) describeReceivers(sites.back(), *site.cache, methods);
  }
  for (const SiteChange& change : record.siteChanges) {
    const auto site = std::ranges::lower_bound(sites, change.bci, {}, &report::Site::bci);
    if (site == sites.end() || site->bci != change.bci) continue;
    site->history.push_back({microseconds(change.time), std::string(nameOf(change.state)),
                             *change.receiver, *change.target, std::string(nameOf(change.tier))});
  }
}

void describeBytecode(MethodRecord& record, MethodTable& methods) {
  const Method& method = *record.method;
  report::Method& described = record.described;
  for (const Tier tier : {Tier::kTemplate, Tier::kOptimizer}) {
    if (std::ranges::count(described.compilations, nameOf(tier), &report::Compilation::tier) == 0) {
      described.notCompiled.emplace(nameOf(tier), whyNotCompiled(record, tier));
    }
  }
  const MethodBody* body = method.body.acquire();
  if (body == nullptr || method.kind != MethodKind::kBytecode || !described.bytecode.empty())
    return;
  const ClassFile& file = *method.source().file;
  const PoolIndex sourceFile = file.indexAttribute(file.attributes(), "SourceFile");
  if (sourceFile != PoolIndex::kNone) described.sourceFile = file.utf8(sourceFile);
  described.module = method.holder->module().name;
  described.origin = methods.originOf(*method.holder);
  for (uint32_t bci = 0; bci < body->bytecode.size; bci = body->instructionAt(bci).nextBci()) {
    described.bytecode.push_back({bci, lineAt(method, bci), jit::describeInstruction(method, bci)});
  }
}

void describeInlining(MethodRecord& record, MethodTable& methods, size_t version) {
  const jit::CodeNotes& notes = *record.code[version]->notes;
  std::vector<report::Inlining>& inlining = record.described.compilations[version].inlining;
  if (!inlining.empty()) return;
  const auto positions = positionsOfScopes(notes);
  for (const jit::InliningNote& note : notes.inlining) {
    inlining.push_back({positions[note.scope], note.bci, methods.of(*note.target).index,
                        std::string(note.refusal)});
  }
}

void describeCode(MethodRecord& record, MethodTable& methods, size_t version, bool inBothSyntaxes) {
  const jit::CompiledMethod& code = *record.code[version];
  auto& instructions = record.described.compilations[version].instructions;
  if (code.notes == nullptr || !instructions.empty()) return;
  describeInlining(record, methods, version);
  for (const report::Inlining& call : record.described.compilations[version].inlining) {
    MethodRecord& callee = methods.records()[call.method];
    if (call.refusal.empty() && callee.method != nullptr) describeBytecode(callee, methods);
  }
  const auto positions = positionsOfScopes(*code.notes);
  const auto placeOf = [&](jit::Verdict::Place place) {
    return report::CodePlace{positions[place.scope], place.bci};
  };
  for (const jit::Verdict& verdict : code.notes->verdicts) {
    record.described.compilations[version].verdicts.push_back(
        {placeOf(verdict.place), std::string(verdict.pass), std::string(verdict.text),
         verdict.isMiss,
         verdict.obstacle ? std::optional(placeOf(*verdict.obstacle)) : std::nullopt});
  }
  for (jit::ListedInstruction& listed : jit::listCode(code, jit::Syntax::kIntel)) {
    instructions.push_back({.offset = listed.offset,
                            .text = std::move(listed.text),
                            .label = std::move(listed.label),
                            .comments = std::move(listed.comments),
                            .scope = positions[listed.scope],
                            .slowPath = listed.isSlowPath});
    if (listed.bci != jit::CodeNotes::Origin::kNoInstruction) instructions.back().bci = listed.bci;
  }
  if (!inBothSyntaxes) return;
  auto next = instructions.begin();
  for (jit::ListedInstruction& listed : jit::listCode(code, jit::Syntax::kAtt)) {
    if (listed.text != next->text) next->attText = std::move(listed.text);
    ++next;
  }
}

}  // namespace breve::runtime
