#include "core/kernels.h"

#include <algorithm>

#include "core/kernel_loops.h"

#ifdef __x86_64__
#include "core/avx512/vector.h"
#endif

namespace rb {

namespace {

template <auto loop>
struct Portable {
  static constexpr auto call = loop;
};

constexpr Kernels kPortableKernels = loops::make_kernels<Portable>();

}  // namespace

const Kernels* kernels = &kPortableKernels;

#ifdef __x86_64__

namespace {

template <auto loop>
struct Avx2;

template <class Result, class... Arguments, Result (*loop)(Arguments...)>
struct Avx2<loop> {
  [[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] static Result call(Arguments... arguments) {
    return loop(arguments...);
  }
};

constexpr Kernels kAvx2Kernels = loops::make_kernels<Avx2>();

template <auto loop>
struct Avx512;

template <class Result, class... Arguments, Result (*loop)(Arguments...)>
struct Avx512<loop> {
  [[AVX512, gnu::flatten]] static Result call(Arguments... arguments) { return loop(arguments...); }
};

const Kernels* avx512_kernels() {
  static constinit Kernels table = loops::make_kernels<Avx512>();
  avx512::add_array_kernels(table);
  avx512::add_bitset_kernels(table);
  avx512::add_directory_kernels(table);
  avx512::add_run_kernels(table);
  return &table;
}

}  // namespace

Simd available_simd() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return Simd::None;
  // Ice Lake, Zen 4 and later. Earlier AVX-512 lacks what the kernels are built on.
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vbmi2") &&
                      __builtin_cpu_supports("avx512vpopcntdq");
  return avx512 ? Simd::Avx512 : Simd::Avx2;
}

void choose_kernels(Simd limit) {
  switch (std::min(limit, available_simd())) {
    case Simd::None: kernels = &kPortableKernels; break;
    case Simd::Avx2: kernels = &kAvx2Kernels; break;
    case Simd::Avx512: kernels = avx512_kernels(); break;
  }
}

#else

Simd available_simd() { return Simd::None; }

void choose_kernels(Simd /*limit*/) {}

#endif

}  // namespace rb
