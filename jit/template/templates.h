// The compiler of one method. Its templates stand in this folder's files, by topic.
#pragma once

#include <optional>
#include <vector>

#include "jit/code/runtime_calls.h"
#include "jit/lowering/objects.h"
#include "jit/template/virtual_frame.h"
#include "vm/methods/control_flow.h"
#include "vm/methods/profile.h"

namespace breve::jit {

struct Intrinsic;
struct Routine;

class Templates {
 public:
  Templates(Method& method, const FrameLayout& layout, BuildOptions options);

  // Null if some branch does not reach.
  CompiledMethod* compile();

 private:
  // What every edge into a block provides: the operands in their slots, and these locals.
  struct Merge {
    Label label = Label::kNone;
    uint32_t firstLocal = 0;
    uint32_t localCount = 0;
    // Edges load what they lack. Otherwise the block gets what all its edges have in common.
    bool isFixed = false;
  };

  // template_compiler.cpp
  void prologue();
  void nativeCall();
  void instruction();
  void returnFromMethod(Kind kind);
  void methodMonitor(bool enters);
  Register result(Kind kind, Register preferred = Register::kNone);
  // The next instruction of the block, or nothing.
  std::optional<Instruction> following() const;

  // A slow path that calls the runtime and comes back to `resume`, with the frame as it now is.
  Label slowPath(std::string_view title, const RuntimeCall& call, Label resume);
  Label throwingPath(std::string_view title, const RuntimeCall& call);
  void callRuntime(const RuntimeCall& call, RootSet roots, SiteKind kind);
  void poll();
  void pollForDebugger(uint32_t bci);
  void countCall();

  // blocks.cpp
  void compileBlocks();
  void planMerges();
  bool enterBlock(const Block& block);
  void enterLoop(const Block& header);
  void countBlock(const Block& block);
  Merge& mergeAt(uint32_t bci) { return merges_[static_cast<size_t>(flow_->indexAt(bci))]; }
  std::span<CachedLocal> localsOf(const Merge& merge);
  uint64_t recordEdge(Merge& merge);
  void loadLocals(const Merge& merge, uint64_t which);
  Label edgeTo(uint32_t bci);
  void jumpTo(uint32_t bci);
  void emitLandings();

  // branches.cpp
  void branchOnValues(Condition condition, Kind kind, bool hasRight, const Instruction& branch);
  void compare(Kind kind, int ifUnordered);
  void branchOnSwitch();

  // arithmetic.cpp
  void binary(BinaryOperation operation, Kind kind);
  void divide(bool wantsRemainder, Kind kind);
  void unary(UnaryOperation operation, Kind kind, Kind resultKind);
  void convert(Kind from, Kind to);
  void narrow(BasicType type);
  void arithmetic(Opcode opcode);

  // operands.cpp
  Cell& newCell();
  void loadCell(Cell& cell, Register destination, const RuntimeCall& fill, Label resume);
  Register resolveAtRunTime(Cell& cell, Register destination);
  void loadConstant();
  void accessField();
  void accessKnownField(const Field& field, bool stores);
  void accessUnknownField(bool isStatic, bool stores);
  Operand popForStore(BasicType type);

  // objects.cpp
  Address popElement(BasicType type, Register& array);
  void loadElement(BasicType type);
  void storeElement(BasicType type);
  void arrayLength();
  void allocate(const Class* known, Operand length,
                FunctionRef<void(Register, ClassOperand, Register, Label)> emit);
  void newInstance();
  void newArray();
  void newMultiArray();
  void checkType(bool casts);
  std::array<Register, 3> temporariesToCheck(ClassOperand wanted);
  void monitor(Register object, bool enters);
  void checkNull(uint32_t slots);

  // calls.cpp
  void invoke();
  bool inlineCall(const Method& target, const CallSite& site);
  void pushAppendix(const CallSite& site, bool isLinked);

  // intrinsics.cpp
  void intrinsic(const Intrinsic& intrinsic, const Method& target);
  void constructObject();
  void accessChar(bool stores);
  void tryRoutine(const Routine& routine);
  void tryPlainDowncall();
  void unsafeAccess(const Intrinsic& intrinsic, const Method& target);

  Method& method_;
  MethodBody& body_;
  const FrameLayout layout_;
  CodeBuilder code_;
  VirtualFrame frame_;
  Profile* profile_ = nullptr;       // if the code counts for the optimizer
  std::optional<ControlFlow> flow_;  // none for a native method

  Instruction current_;
  uint32_t nextBci_ = 0;  // a template that takes in the following instruction moves it on
  uint32_t blockEnd_ = 0;
  bool fallsThrough_ = true;
  bool keepsReceiver_ = false;  // local 0 is never written
  SiteKind siteKind_ = SiteKind::kPrologue;
  bool mayHaveStopped_ = false;  // in a slow path, since the last poll
  std::vector<LazyOperand> lazyOperands_;

  std::vector<Merge> merges_;
  std::vector<CachedLocal> mergeLocals_;
  std::vector<CachedLocal> loopLocals_;
  std::vector<const Block*> openLoops_;
  std::vector<EntryPoint> handlers_;
  std::vector<EntryPoint> loops_;
  uint32_t loopPrologue_ = 0;
};

}  // namespace breve::jit
