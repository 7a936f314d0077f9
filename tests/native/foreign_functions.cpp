// C functions for tests/java/since21/ForeignCalls.java.
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <initializer_list>
#include <thread>

#pragma GCC visibility push(default)
extern "C" {

struct Mixed {
  int32_t count;
  double weight;
};

struct Floats {
  float x, y, z;
};

struct Large {
  int64_t a, b, c, d;
};

// More of each kind than there are registers.
double weigh(int8_t a, int16_t b, int32_t c, int64_t d, int32_t e, int32_t f, int32_t g, int32_t h,
             int64_t i, float j, double k, double l, double m, double n, double o, double p,
             double q, float r, int8_t s) {
  double sum = 0;
  for (const double value :
       {double(a), double(b), double(c), double(d), double(e), double(f), double(g), double(h),
        double(i), double(j), k, l, m, n, o, p, q, double(r), double(s)}) {
    sum = (2 * sum) + value;
  }
  return sum;
}

Mixed swapMixed(Mixed value) {
  return {static_cast<int32_t>(value.weight), static_cast<double>(value.count)};
}
Floats rotateFloats(Floats value) { return {value.y, value.z, value.x}; }
Large reverseLarge(Large value) { return {value.d, value.c, value.b, value.a}; }

double sumPairs(int32_t count, ...) {
  va_list values;
  va_start(values, count);
  double sum = 0;
  for (int32_t i = 0; i < count; ++i) {
    const int32_t factor = va_arg(values, int32_t);
    sum += factor * va_arg(values, double);
  }
  va_end(values);
  return sum;
}

void fail(int32_t error) { errno = error; }

int32_t onNewThread(int32_t (*function)(int32_t), int32_t value) {
  std::thread([&] { value = function(function(value)); }).join();
  return value;
}
}
#pragma GCC visibility pop
