// The instruction set (JVMS 6.5), in the order of its opcodes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace breve {

// Enumerator, mnemonic, length (0: it varies), kinds popped, kinds pushed, flags.
// A kind is one of I, J, F, D and A; "?" means that it depends on the operands.
#define BREVE_OPCODES(X)                                         \
  X(kNop, "nop", 1, "", "", 0)                                   \
  X(kAconstNull, "aconst_null", 1, "", "A", 0)                   \
  X(kIconstM1, "iconst_m1", 1, "", "I", 0)                       \
  X(kIconst0, "iconst_0", 1, "", "I", 0)                         \
  X(kIconst1, "iconst_1", 1, "", "I", 0)                         \
  X(kIconst2, "iconst_2", 1, "", "I", 0)                         \
  X(kIconst3, "iconst_3", 1, "", "I", 0)                         \
  X(kIconst4, "iconst_4", 1, "", "I", 0)                         \
  X(kIconst5, "iconst_5", 1, "", "I", 0)                         \
  X(kLconst0, "lconst_0", 1, "", "J", 0)                         \
  X(kLconst1, "lconst_1", 1, "", "J", 0)                         \
  X(kFconst0, "fconst_0", 1, "", "F", 0)                         \
  X(kFconst1, "fconst_1", 1, "", "F", 0)                         \
  X(kFconst2, "fconst_2", 1, "", "F", 0)                         \
  X(kDconst0, "dconst_0", 1, "", "D", 0)                         \
  X(kDconst1, "dconst_1", 1, "", "D", 0)                         \
  X(kBipush, "bipush", 2, "", "I", 0)                            \
  X(kSipush, "sipush", 3, "", "I", 0)                            \
  X(kLdc, "ldc", 2, "", "?", kCanThrow)                          \
  X(kLdcW, "ldc_w", 3, "", "?", kCanThrow)                       \
  X(kLdc2W, "ldc2_w", 3, "", "?", kCanThrow)                     \
  X(kIload, "iload", 2, "", "I", 0)                              \
  X(kLload, "lload", 2, "", "J", 0)                              \
  X(kFload, "fload", 2, "", "F", 0)                              \
  X(kDload, "dload", 2, "", "D", 0)                              \
  X(kAload, "aload", 2, "", "A", 0)                              \
  X(kIload0, "iload_0", 1, "", "I", 0)                           \
  X(kIload1, "iload_1", 1, "", "I", 0)                           \
  X(kIload2, "iload_2", 1, "", "I", 0)                           \
  X(kIload3, "iload_3", 1, "", "I", 0)                           \
  X(kLload0, "lload_0", 1, "", "J", 0)                           \
  X(kLload1, "lload_1", 1, "", "J", 0)                           \
  X(kLload2, "lload_2", 1, "", "J", 0)                           \
  X(kLload3, "lload_3", 1, "", "J", 0)                           \
  X(kFload0, "fload_0", 1, "", "F", 0)                           \
  X(kFload1, "fload_1", 1, "", "F", 0)                           \
  X(kFload2, "fload_2", 1, "", "F", 0)                           \
  X(kFload3, "fload_3", 1, "", "F", 0)                           \
  X(kDload0, "dload_0", 1, "", "D", 0)                           \
  X(kDload1, "dload_1", 1, "", "D", 0)                           \
  X(kDload2, "dload_2", 1, "", "D", 0)                           \
  X(kDload3, "dload_3", 1, "", "D", 0)                           \
  X(kAload0, "aload_0", 1, "", "A", 0)                           \
  X(kAload1, "aload_1", 1, "", "A", 0)                           \
  X(kAload2, "aload_2", 1, "", "A", 0)                           \
  X(kAload3, "aload_3", 1, "", "A", 0)                           \
  X(kIaload, "iaload", 1, "AI", "I", kCanThrow)                  \
  X(kLaload, "laload", 1, "AI", "J", kCanThrow)                  \
  X(kFaload, "faload", 1, "AI", "F", kCanThrow)                  \
  X(kDaload, "daload", 1, "AI", "D", kCanThrow)                  \
  X(kAaload, "aaload", 1, "AI", "A", kCanThrow)                  \
  X(kBaload, "baload", 1, "AI", "I", kCanThrow)                  \
  X(kCaload, "caload", 1, "AI", "I", kCanThrow)                  \
  X(kSaload, "saload", 1, "AI", "I", kCanThrow)                  \
  X(kIstore, "istore", 2, "I", "", 0)                            \
  X(kLstore, "lstore", 2, "J", "", 0)                            \
  X(kFstore, "fstore", 2, "F", "", 0)                            \
  X(kDstore, "dstore", 2, "D", "", 0)                            \
  X(kAstore, "astore", 2, "A", "", 0)                            \
  X(kIstore0, "istore_0", 1, "I", "", 0)                         \
  X(kIstore1, "istore_1", 1, "I", "", 0)                         \
  X(kIstore2, "istore_2", 1, "I", "", 0)                         \
  X(kIstore3, "istore_3", 1, "I", "", 0)                         \
  X(kLstore0, "lstore_0", 1, "J", "", 0)                         \
  X(kLstore1, "lstore_1", 1, "J", "", 0)                         \
  X(kLstore2, "lstore_2", 1, "J", "", 0)                         \
  X(kLstore3, "lstore_3", 1, "J", "", 0)                         \
  X(kFstore0, "fstore_0", 1, "F", "", 0)                         \
  X(kFstore1, "fstore_1", 1, "F", "", 0)                         \
  X(kFstore2, "fstore_2", 1, "F", "", 0)                         \
  X(kFstore3, "fstore_3", 1, "F", "", 0)                         \
  X(kDstore0, "dstore_0", 1, "D", "", 0)                         \
  X(kDstore1, "dstore_1", 1, "D", "", 0)                         \
  X(kDstore2, "dstore_2", 1, "D", "", 0)                         \
  X(kDstore3, "dstore_3", 1, "D", "", 0)                         \
  X(kAstore0, "astore_0", 1, "A", "", 0)                         \
  X(kAstore1, "astore_1", 1, "A", "", 0)                         \
  X(kAstore2, "astore_2", 1, "A", "", 0)                         \
  X(kAstore3, "astore_3", 1, "A", "", 0)                         \
  X(kIastore, "iastore", 1, "AII", "", kCanThrow)                \
  X(kLastore, "lastore", 1, "AIJ", "", kCanThrow)                \
  X(kFastore, "fastore", 1, "AIF", "", kCanThrow)                \
  X(kDastore, "dastore", 1, "AID", "", kCanThrow)                \
  X(kAastore, "aastore", 1, "AIA", "", kCanThrow)                \
  X(kBastore, "bastore", 1, "AII", "", kCanThrow)                \
  X(kCastore, "castore", 1, "AII", "", kCanThrow)                \
  X(kSastore, "sastore", 1, "AII", "", kCanThrow)                \
  X(kPop, "pop", 1, "?", "?", 0)                                 \
  X(kPop2, "pop2", 1, "?", "?", 0)                               \
  X(kDup, "dup", 1, "?", "?", 0)                                 \
  X(kDupX1, "dup_x1", 1, "?", "?", 0)                            \
  X(kDupX2, "dup_x2", 1, "?", "?", 0)                            \
  X(kDup2, "dup2", 1, "?", "?", 0)                               \
  X(kDup2X1, "dup2_x1", 1, "?", "?", 0)                          \
  X(kDup2X2, "dup2_x2", 1, "?", "?", 0)                          \
  X(kSwap, "swap", 1, "?", "?", 0)                               \
  X(kIadd, "iadd", 1, "II", "I", 0)                              \
  X(kLadd, "ladd", 1, "JJ", "J", 0)                              \
  X(kFadd, "fadd", 1, "FF", "F", 0)                              \
  X(kDadd, "dadd", 1, "DD", "D", 0)                              \
  X(kIsub, "isub", 1, "II", "I", 0)                              \
  X(kLsub, "lsub", 1, "JJ", "J", 0)                              \
  X(kFsub, "fsub", 1, "FF", "F", 0)                              \
  X(kDsub, "dsub", 1, "DD", "D", 0)                              \
  X(kImul, "imul", 1, "II", "I", 0)                              \
  X(kLmul, "lmul", 1, "JJ", "J", 0)                              \
  X(kFmul, "fmul", 1, "FF", "F", 0)                              \
  X(kDmul, "dmul", 1, "DD", "D", 0)                              \
  X(kIdiv, "idiv", 1, "II", "I", kCanThrow)                      \
  X(kLdiv, "ldiv", 1, "JJ", "J", kCanThrow)                      \
  X(kFdiv, "fdiv", 1, "FF", "F", 0)                              \
  X(kDdiv, "ddiv", 1, "DD", "D", 0)                              \
  X(kIrem, "irem", 1, "II", "I", kCanThrow)                      \
  X(kLrem, "lrem", 1, "JJ", "J", kCanThrow)                      \
  X(kFrem, "frem", 1, "FF", "F", 0)                              \
  X(kDrem, "drem", 1, "DD", "D", 0)                              \
  X(kIneg, "ineg", 1, "I", "I", 0)                               \
  X(kLneg, "lneg", 1, "J", "J", 0)                               \
  X(kFneg, "fneg", 1, "F", "F", 0)                               \
  X(kDneg, "dneg", 1, "D", "D", 0)                               \
  X(kIshl, "ishl", 1, "II", "I", 0)                              \
  X(kLshl, "lshl", 1, "JI", "J", 0)                              \
  X(kIshr, "ishr", 1, "II", "I", 0)                              \
  X(kLshr, "lshr", 1, "JI", "J", 0)                              \
  X(kIushr, "iushr", 1, "II", "I", 0)                            \
  X(kLushr, "lushr", 1, "JI", "J", 0)                            \
  X(kIand, "iand", 1, "II", "I", 0)                              \
  X(kLand, "land", 1, "JJ", "J", 0)                              \
  X(kIor, "ior", 1, "II", "I", 0)                                \
  X(kLor, "lor", 1, "JJ", "J", 0)                                \
  X(kIxor, "ixor", 1, "II", "I", 0)                              \
  X(kLxor, "lxor", 1, "JJ", "J", 0)                              \
  X(kIinc, "iinc", 3, "", "", 0)                                 \
  X(kI2l, "i2l", 1, "I", "J", 0)                                 \
  X(kI2f, "i2f", 1, "I", "F", 0)                                 \
  X(kI2d, "i2d", 1, "I", "D", 0)                                 \
  X(kL2i, "l2i", 1, "J", "I", 0)                                 \
  X(kL2f, "l2f", 1, "J", "F", 0)                                 \
  X(kL2d, "l2d", 1, "J", "D", 0)                                 \
  X(kF2i, "f2i", 1, "F", "I", 0)                                 \
  X(kF2l, "f2l", 1, "F", "J", 0)                                 \
  X(kF2d, "f2d", 1, "F", "D", 0)                                 \
  X(kD2i, "d2i", 1, "D", "I", 0)                                 \
  X(kD2l, "d2l", 1, "D", "J", 0)                                 \
  X(kD2f, "d2f", 1, "D", "F", 0)                                 \
  X(kI2b, "i2b", 1, "I", "I", 0)                                 \
  X(kI2c, "i2c", 1, "I", "I", 0)                                 \
  X(kI2s, "i2s", 1, "I", "I", 0)                                 \
  X(kLcmp, "lcmp", 1, "JJ", "I", 0)                              \
  X(kFcmpl, "fcmpl", 1, "FF", "I", 0)                            \
  X(kFcmpg, "fcmpg", 1, "FF", "I", 0)                            \
  X(kDcmpl, "dcmpl", 1, "DD", "I", 0)                            \
  X(kDcmpg, "dcmpg", 1, "DD", "I", 0)                            \
  X(kIfeq, "ifeq", 3, "I", "", kBranches)                        \
  X(kIfne, "ifne", 3, "I", "", kBranches)                        \
  X(kIflt, "iflt", 3, "I", "", kBranches)                        \
  X(kIfge, "ifge", 3, "I", "", kBranches)                        \
  X(kIfgt, "ifgt", 3, "I", "", kBranches)                        \
  X(kIfle, "ifle", 3, "I", "", kBranches)                        \
  X(kIfIcmpeq, "if_icmpeq", 3, "II", "", kBranches)              \
  X(kIfIcmpne, "if_icmpne", 3, "II", "", kBranches)              \
  X(kIfIcmplt, "if_icmplt", 3, "II", "", kBranches)              \
  X(kIfIcmpge, "if_icmpge", 3, "II", "", kBranches)              \
  X(kIfIcmpgt, "if_icmpgt", 3, "II", "", kBranches)              \
  X(kIfIcmple, "if_icmple", 3, "II", "", kBranches)              \
  X(kIfAcmpeq, "if_acmpeq", 3, "AA", "", kBranches)              \
  X(kIfAcmpne, "if_acmpne", 3, "AA", "", kBranches)              \
  X(kGoto, "goto", 3, "", "", kBranches | kStops)                \
  X(kJsr, "jsr", 3, "", "?", kBranches)                          \
  X(kRet, "ret", 2, "", "", kStops)                              \
  X(kTableswitch, "tableswitch", 0, "I", "", kStops)             \
  X(kLookupswitch, "lookupswitch", 0, "I", "", kStops)           \
  X(kIreturn, "ireturn", 1, "I", "", kStops)                     \
  X(kLreturn, "lreturn", 1, "J", "", kStops)                     \
  X(kFreturn, "freturn", 1, "F", "", kStops)                     \
  X(kDreturn, "dreturn", 1, "D", "", kStops)                     \
  X(kAreturn, "areturn", 1, "A", "", kStops)                     \
  X(kReturn, "return", 1, "", "", kStops)                        \
  X(kGetstatic, "getstatic", 3, "?", "?", kCanThrow)             \
  X(kPutstatic, "putstatic", 3, "?", "?", kCanThrow)             \
  X(kGetfield, "getfield", 3, "?", "?", kCanThrow)               \
  X(kPutfield, "putfield", 3, "?", "?", kCanThrow)               \
  X(kInvokevirtual, "invokevirtual", 3, "?", "?", kCanThrow)     \
  X(kInvokespecial, "invokespecial", 3, "?", "?", kCanThrow)     \
  X(kInvokestatic, "invokestatic", 3, "?", "?", kCanThrow)       \
  X(kInvokeinterface, "invokeinterface", 5, "?", "?", kCanThrow) \
  X(kInvokedynamic, "invokedynamic", 5, "?", "?", kCanThrow)     \
  X(kNew, "new", 3, "", "A", kCanThrow)                          \
  X(kNewarray, "newarray", 2, "I", "A", kCanThrow)               \
  X(kAnewarray, "anewarray", 3, "I", "A", kCanThrow)             \
  X(kArraylength, "arraylength", 1, "A", "I", kCanThrow)         \
  X(kAthrow, "athrow", 1, "A", "", kCanThrow | kStops)           \
  X(kCheckcast, "checkcast", 3, "A", "A", kCanThrow)             \
  X(kInstanceof, "instanceof", 3, "A", "I", kCanThrow)           \
  X(kMonitorenter, "monitorenter", 1, "A", "", kCanThrow)        \
  X(kMonitorexit, "monitorexit", 1, "A", "", kCanThrow)          \
  X(kWide, "wide", 0, "?", "?", 0)                               \
  X(kMultianewarray, "multianewarray", 4, "?", "A", kCanThrow)   \
  X(kIfnull, "ifnull", 3, "A", "", kBranches)                    \
  X(kIfnonnull, "ifnonnull", 3, "A", "", kBranches)              \
  X(kGotoW, "goto_w", 5, "", "", kBranches | kStops)             \
  X(kJsrW, "jsr_w", 5, "", "?", kBranches)

enum class Opcode : uint8_t {
#define BREVE_ENUMERATOR(name, ...) name,
  BREVE_OPCODES(BREVE_ENUMERATOR)
#undef BREVE_ENUMERATOR
};

struct OpcodeInfo {
  std::string_view mnemonic;
  uint8_t length;
  std::string_view pops;
  std::string_view pushes;
  uint8_t flags;
};

inline constexpr uint8_t kCanThrow = 1;
inline constexpr uint8_t kBranches = 2;  // has one branch target
inline constexpr uint8_t kStops = 4;     // never goes on to the next instruction

inline constexpr std::array kOpcodeTable = {
#define BREVE_ROW(name, ...) OpcodeInfo{__VA_ARGS__},
    BREVE_OPCODES(BREVE_ROW)
#undef BREVE_ROW
};

constexpr const OpcodeInfo& infoOf(Opcode opcode) {
  return kOpcodeTable[static_cast<uint8_t>(opcode)];
}

constexpr bool isBetween(Opcode opcode, Opcode first, Opcode last) {
  return first <= opcode && opcode <= last;
}

constexpr bool isJsr(Opcode opcode) { return opcode == Opcode::kJsr || opcode == Opcode::kJsrW; }
constexpr bool isJsrOrRet(Opcode opcode) { return isJsr(opcode) || opcode == Opcode::kRet; }

// The position of an opcode within the family that starts at `first`, and the reverse.
constexpr int operator-(Opcode opcode, Opcode first) {
  return static_cast<int>(opcode) - static_cast<int>(first);
}
constexpr Opcode operator+(Opcode first, int position) {
  return static_cast<Opcode>(static_cast<int>(first) + position);
}

}  // namespace breve
