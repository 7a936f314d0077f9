// The CPU's floating-point mode: how it rounds, whether it flushes subnormal numbers to zero, and
// which exceptions trap. Java allows only one (JVMS 2.8), but native code may set any. A new thread
// takes its maker's, so those that the VM starts have Java's.
#pragma once

#include <cstdint>

namespace breve::runtime {

class FloatMode {
 public:
  // Java's.
  constexpr FloatMode() = default;

  // Gives the calling thread this mode, and returns the one it had. Reading is cheap and writing is
  // not.
  FloatMode install() const {
    const uint64_t present = read();
    if (((present ^ bits_) & kControlBits) != 0) [[unlikely]] {
      write(bits_);
    }
    return FloatMode(present);
  }

  // The same for Java's mode, with the former one left in this.
  void exchangeForJavas();

  bool isJavas() const { return (bits_ & kControlBits) == kJavaBits; }

 private:
#ifdef __x86_64__
  // Of MXCSR, whose low six bits only record which exceptions have occurred.
  static constexpr uint64_t kControlBits = 0xffc0;
  static constexpr uint64_t kJavaBits = 0x1f80;

  static uint64_t read() {
    uint32_t bits = 0;  // NOLINT(misc-const-correctness): the instruction writes it
    asm volatile("stmxcsr %0" : "=m"(bits) : : "memory");
    return bits;
  }
  static void write(uint32_t bits) { asm volatile("ldmxcsr %0" : : "m"(bits) : "memory"); }
#else
  // Of FPCR.
  static constexpr uint64_t kControlBits = UINT64_MAX;
  static constexpr uint64_t kJavaBits = 0;

  static uint64_t read() {
    uint64_t bits = 0;  // NOLINT(misc-const-correctness): the instruction writes it
    asm volatile("mrs %0, fpcr" : "=r"(bits) : : "memory");
    return bits;
  }
  static void write(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
#endif

  explicit FloatMode(uint64_t bits) : bits_(static_cast<uint32_t>(bits)) {}

  uint32_t bits_ = kJavaBits;  // the upper half of FPCR is reserved
};

#ifdef __x86_64__
// To wait for the value that is read takes longer than a write that changes no control bit. Java's
// arithmetic would soon set the flag for an inexact result, so that is left set.
inline void FloatMode::exchangeForJavas() {
  static constexpr uint32_t kJavasInexact = kJavaBits | 0x20;
  asm volatile("stmxcsr %0; ldmxcsr %1" : "+m"(bits_) : "m"(kJavasInexact) : "memory");
}
#else
inline void FloatMode::exchangeForJavas() { *this = FloatMode().install(); }
#endif

// While it exists, a thread that came from native code has Java's mode. It then gets its own back.
class JavaFloatMode {
 public:
  explicit JavaFloatMode(bool hasItAlready = false)
      : callers_(hasItAlready ? FloatMode() : FloatMode().install()) {}
  JavaFloatMode(const JavaFloatMode&) = delete;
  JavaFloatMode& operator=(const JavaFloatMode&) = delete;
  ~JavaFloatMode() {
    if (!callers_.isJavas()) callers_.install();
  }

 private:
  FloatMode callers_;
};

// While it exists, a thread that came from Java has the mode that the program's native code last
// left it, as a C library expects from one call to the next.
class ProgramFloatMode {
 public:
  ProgramFloatMode() {
    if (!left_.isJavas()) left_.install();
  }
  ProgramFloatMode(const ProgramFloatMode&) = delete;
  ProgramFloatMode& operator=(const ProgramFloatMode&) = delete;
  ~ProgramFloatMode() { left_.exchangeForJavas(); }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local FloatMode left_;
};

}  // namespace breve::runtime
