// The AArch64 procedure call standard's side of call_words.h.
#ifdef __aarch64__

#include "runtime/foreign/call_words.h"

namespace breve::runtime {

const int8_t kStackStorage = 2;
const std::array<uint8_t, 6> kIntegerArgumentWords = {0, 1, 2, 3, 4, 5};

// X8 holds the address of a result in memory.
asm(R"(
  .pushsection .text
  .globl breveDowncall, breveUpcallEntry, kBreveThunk
  .hidden breveDowncall, breveUpcallEntry, kBreveThunk

  .macro argumentRegisters operation, base
  \operation x0, x1, [\base, #8*0]
  \operation x2, x3, [\base, #8*2]
  \operation x4, x5, [\base, #8*4]
  \operation x6, x7, [\base, #8*6]
  \operation x8, x10, [\base, #8*8]
  \operation d0, d1, [\base, #8*10]
  \operation d2, d3, [\base, #8*12]
  \operation d4, d5, [\base, #8*14]
  \operation d6, d7, [\base, #8*16]
  .endm

  .macro resultRegisters operation, base
  \operation x0, x1, [\base, #8*0]
  \operation d0, d1, [\base, #8*10]
  \operation d2, d3, [\base, #8*12]
  .endm

  .macro enterFrame
  .cfi_startproc
  stp x29, x30, [sp, #-16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  .endm

  .macro leaveFrame
  mov sp, x29
  ldp x29, x30, [sp], #16
  .cfi_def_cfa sp, 0
  ret
  .cfi_endproc
  .endm

  .type breveDowncall, %function
  .balign 16
breveDowncall:
  enterFrame
  str x0, [sp, #-16]!
  mov x9, x0
  cbz x1, 2f
1:
  subs x1, x1, #2
  add x10, x9, x1, lsl #3
  ldp x2, x3, [x10, #8*22]
  stp x2, x3, [sp, #-16]!
  b.ne 1b
2:
  argumentRegisters ldp, x9
  ldr x16, [x9, #8*18]
  blr x16
  ldur x9, [x29, #-16]
  resultRegisters stp, x9
  leaveFrame
  .size breveDowncall, . - breveDowncall

  .type breveUpcallEntry, %function
  .balign 16
breveUpcallEntry:
  enterFrame
  sub sp, sp, #8*22
  argumentRegisters stp, sp
  ldp x16, x0, [x9, #8]
  mov x1, sp
  add x2, x29, #16
  blr x16
  resultRegisters ldp, sp
  leaveFrame
  .size breveUpcallEntry, . - breveUpcallEntry

  .balign 32
kBreveThunk:
  adr x9, . + 65536
  ldr x16, [x9]
  br x16
  .balign 32
  .popsection
)");

}  // namespace breve::runtime

#endif
