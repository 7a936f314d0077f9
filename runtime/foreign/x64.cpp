// The System V calling convention's side of call_words.h.
#ifdef __x86_64__

#include "runtime/foreign/call_words.h"

namespace breve::runtime {

const int8_t kStackStorage = 3;
const std::array<uint8_t, 6> kIntegerArgumentWords = {7, 6, 2, 1, 8, 9};

// Rax holds the number of vector arguments of a variadic call.
asm(R"(
  .pushsection .text
  .globl breveDowncall, breveUpcallEntry, kBreveThunk
  .hidden breveDowncall, breveUpcallEntry, kBreveThunk

  .type breveDowncall, @function
  .balign 16
breveDowncall:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %rdi
  push %rdi
  mov %rdi, %r10
  jmp 2f
1:
  pushq 8*22(%r10,%rsi,8)
2:
  dec %rsi
  jns 1b
  mov 8*0(%r10), %rax
  mov 8*1(%r10), %rcx
  mov 8*2(%r10), %rdx
  mov 8*6(%r10), %rsi
  mov 8*7(%r10), %rdi
  mov 8*8(%r10), %r8
  mov 8*9(%r10), %r9
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movq 8*(10+\n)(%r10), %xmm\n
  .endr
  call *8*18(%r10)
  mov -8(%rbp), %r10
  mov %rax, 8*0(%r10)
  mov %rdx, 8*2(%r10)
  movq %xmm0, 8*10(%r10)
  movq %xmm1, 8*11(%r10)
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size breveDowncall, . - breveDowncall

  .type breveUpcallEntry, @function
  .balign 16
breveUpcallEntry:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  sub $8*22, %rsp
  mov %rcx, 8*1(%rsp)
  mov %rdx, 8*2(%rsp)
  mov %rsi, 8*6(%rsp)
  mov %rdi, 8*7(%rsp)
  mov %r8, 8*8(%rsp)
  mov %r9, 8*9(%rsp)
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movq %xmm\n, 8*(10+\n)(%rsp)
  .endr
  mov %rdi, 8*0(%rsp)  # a result in memory returns its address
  mov 16(%r10), %rdi
  mov %rsp, %rsi
  lea 16(%rbp), %rdx
  call *8(%r10)
  mov 8*0(%rsp), %rax
  mov 8*2(%rsp), %rdx
  movq 8*10(%rsp), %xmm0
  movq 8*11(%rsp), %xmm1
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size breveUpcallEntry, . - breveUpcallEntry

  .balign 32
kBreveThunk:
1:
  lea 1b+65536(%rip), %r10
  jmp *(%r10)
  .balign 32
  .popsection
)");

}  // namespace breve::runtime

#endif
