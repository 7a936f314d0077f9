#include "vm/execution/frame_roots.h"

#include <unordered_map>
#include <vector>

#include "vm/methods/assigned_locals.h"
#include "vm/methods/control_flow.h"
#include "vm/methods/method_body.h"

namespace breve {
namespace {

struct ReferenceMap {
  std::vector<uint32_t> locals;
  std::vector<uint32_t> operands;
};

// Few methods are ever on a stack during a collection, so nothing is worked out in advance.
class FrameAnalysis {
 public:
  explicit FrameAnalysis(const Method& method) : flow_(method), locals_(flow_, Kind::kReference) {}

  const ReferenceMap& at(uint32_t bci) {
    const auto [place, isNew] = maps_.try_emplace(bci);
    ReferenceMap& map = place->second;
    if (!isNew) return map;
    map.locals = locals_.before(bci);
    const std::vector<Kind> stack = flow_.stackBefore(bci);
    for (uint32_t i = 0; i < stack.size(); ++i) {
      if (stack[i] == Kind::kReference) map.operands.push_back(i);
    }
    return map;
  }

 private:
  ControlFlow flow_;
  AssignedLocals locals_;
  std::unordered_map<uint32_t, ReferenceMap> maps_;
};

std::unordered_map<const Method*, FrameAnalysis> analyses;

void visitArguments(const MethodBody& body, Slot* arguments, RootVisitor visit) {
  for (const Kind kind : body.parameters.get()) {
    if (kind == Kind::kReference) visit(arguments->reference());
    arguments += slotCount(kind);
  }
}

}  // namespace

void visitSlots(const Method& method, uint32_t bci, Slot* locals, std::span<Slot> operands,
                RootVisitor visit) {
  if (method.kind != MethodKind::kBytecode) {
    visitArguments(*method.body, locals, visit);
    return;
  }
  const ReferenceMap& map = analyses.try_emplace(&method, method).first->second.at(bci);
  for (const uint32_t local : map.locals) visit(locals[local].reference());
  for (const uint32_t operand : map.operands) {
    if (operand < operands.size()) visit(operands[operand].reference());
  }
}

void forgetFrameAnalyses() { analyses.clear(); }

}  // namespace breve
