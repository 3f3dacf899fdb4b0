// What the AVX-512 kernels share. A vector holds 32 values.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <bit>

#include "core/kernels.h"

#define AVX512 gnu::target("avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq,bmi,bmi2,popcnt")

namespace rb::avx512 {

using Vector = __m512i;
using Mask = __mmask32;
using Lanes = uint16_t __attribute__((vector_size(64)));

constexpr size_t kLanes = 32;
constexpr Lanes kIndexes{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                         16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

[[AVX512]] inline Vector vector(Lanes lanes) { return reinterpret_cast<Vector>(lanes); }
[[AVX512]] inline Vector broadcast(uint16_t value) { return vector(Lanes{} + value); }

[[AVX512]] inline Mask first_lanes(size_t count) { return _bzhi_u32(~0U, std::min(count, kLanes)); }

// Up to 32 values from `from` on; lanes past the end are taken from `padding`.
[[AVX512]] inline Vector load_padded(Values values, size_t from, Vector padding) {
  from = std::min(from, values.size());
  return _mm512_mask_loadu_epi16(padding, first_lanes(values.size() - from), values.data() + from);
}

[[AVX512]] inline Low* emit(Low* out, Mask kept, Vector values) {
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi16(kept, values));
  return out + std::popcount(kept);
}

// Each puts its own kernels in the place of the plain loops.
void add_array_kernels(Kernels& table);
void add_bitset_kernels(Kernels& table);
void add_directory_kernels(Kernels& table);
void add_run_kernels(Kernels& table);

}  // namespace rb::avx512
