// Kernels for AVX-512, where a vector holds 32 values.
#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <bit>

#include "core/kernel_loops.h"

#define AVX512 gnu::target("avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq,bmi,bmi2,popcnt")

namespace rb {

namespace {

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

// Of the given pairs of neighbours, those that do not ascend.
[[AVX512]] inline Mask descents_in(const Low* values, Mask pairs) {
  return _mm512_mask_cmple_epu16_mask(pairs, _mm512_maskz_loadu_epi16(pairs, values + 1),
                                      _mm512_maskz_loadu_epi16(pairs, values));
}

[[AVX512]] bool is_ascending(Values values) {
  Mask descents = 0;
  const Low* at = values.data();
  size_t pairs = values.size() - 1;
  for (; pairs > kLanes; pairs -= kLanes, at += kLanes) {
    descents |= _mm512_cmple_epu16_mask(_mm512_loadu_si512(at + 1), _mm512_loadu_si512(at));
  }
  return (descents | descents_in(at, first_lanes(pairs))) == 0;
}

[[AVX512]] inline bool few_ascend(Values values) {
  return descents_in(values.data(), _bzhi_u32(~0U, values.size() - 1)) == 0;
}

[[AVX512]] uint64_t match_few(Values values, Values other) {
  static_assert(kMaxFew == kLanes);
  // A single value has often just been stored, and loading it into a vector would stall.
  if (!few_ascend(values) || (other.size() > 1 && !few_ascend(other))) return kDisordered;
  const Mask real = _bzhi_u32(~0U, values.size());
  const Vector table = _mm512_maskz_loadu_epi16(real, values.data());
  Mask unmatched = real;
  for (const uint16_t value : other) {
    unmatched = _mm512_mask_cmpneq_epu16_mask(unmatched, table, broadcast(value));
  }
  return real & ~unmatched;
}

[[AVX512]] uint32_t count_array_runs(Values values) {
  uint32_t runs = 1;
  for (size_t i = 1; i < values.size(); i += kLanes) {
    const Mask lanes = first_lanes(values.size() - i);
    const Vector gaps = _mm512_sub_epi16(_mm512_maskz_loadu_epi16(lanes, &values[i]),
                                         _mm512_maskz_loadu_epi16(lanes, &values[i - 1]));
    runs += std::popcount(_mm512_mask_cmpneq_epu16_mask(lanes, gaps, broadcast(1)));
  }
  return runs;
}

// Each lane runs its own binary search in a table of 64 values that two registers hold.
[[AVX512]] inline Mask found_in_table(Vector wanted, Vector low_half, Vector high_half) {
  Vector place = _mm512_setzero_si512();
  for (uint16_t step = 32; step > 0; step /= 2) {
    const Vector next = _mm512_or_si512(place, broadcast(step));
    const Vector there = _mm512_permutex2var_epi16(low_half, next, high_half);
    place = _mm512_mask_mov_epi16(place, _mm512_cmple_epu16_mask(there, wanted), next);
  }
  return _mm512_cmpeq_epu16_mask(wanted, _mm512_permutex2var_epi16(low_half, place, high_half));
}

// For arrays that fit a vector each: a comparison for each of `values`, and none waits for another.
[[AVX512]] inline uint32_t filter_few(Op op, Values values, Values other, Low* out) {
  const Vector table = load_padded(other, 0, broadcast(other[0]));
  uint32_t count = 0;
  for (const uint16_t value : values) {
    out[count] = value;
    count += (_mm512_cmpeq_epu16_mask(table, broadcast(value)) != 0) == (op == Op::And);
  }
  return count;
}

[[AVX512]] uint32_t filter_by_array(Op op, Values values, Values other, Low* out) {
  if (values.size() <= 8 && other.size() <= kLanes) return filter_few(op, values, other, out);
  if (values.size() * 128 < other.size()) return croaring::filter_by_array(op, values, other, out);

  const Mask invert = op == Op::AndNot ? ~Mask{} : 0;
  const Vector largest = broadcast(other.back());
  Low* next = out;
  size_t i = 0;
  // Each turn uses up its 32 values or its 64 others, and has no branch that data decides.
  for (size_t j = 0; i < values.size() && j < other.size();) {
    const Vector wanted = load_padded(values, i, largest);
    const Vector low_half = load_padded(other, j, largest);
    const Vector high_half = load_padded(other, j + kLanes, largest);
    const Vector last_wanted = broadcast(values[std::min(i + kLanes, values.size()) - 1]);
    const Vector last_other = broadcast(other[std::min(j + 2 * kLanes, other.size()) - 1]);

    const Mask decided =
        _mm512_mask_cmple_epu16_mask(first_lanes(values.size() - i), wanted, last_other);
    next = emit(next, decided & (found_in_table(wanted, low_half, high_half) ^ invert), wanted);
    i += std::popcount(decided);
    j += std::popcount(_mm512_cmple_epu16_mask(low_half, last_wanted)) +
         std::popcount(_mm512_cmple_epu16_mask(high_half, last_wanted));
  }
  if (op == Op::AndNot) next = std::copy(values.data() + i, values.data() + values.size(), next);
  return next - out;
}

// Of 16 values. The masks are all ones: GCC 12 warns about the forms without.
[[AVX512]] inline __mmask16 half_found_in_bitset(const Low* values, const Word* words) {
  constexpr __mmask16 kAll = 0xffff;
  const Vector wanted = _mm512_maskz_cvtepu16_epi32(kAll, _mm256_loadu_epi16(values));
  const Vector places = _mm512_maskz_srli_epi32(kAll, wanted, 5);
  const Vector found = _mm512_mask_i32gather_epi32(wanted, kAll, places, words, sizeof(uint32_t));
  return _mm512_test_epi32_mask(_mm512_maskz_rorv_epi32(kAll, found, wanted), _mm512_set1_epi32(1));
}

[[AVX512]] inline Mask found_in_bitset(const Low* values, const Word* words) {
  return _mm512_kunpackw(half_found_in_bitset(values + kLanes / 2, words),
                         half_found_in_bitset(values, words));
}

[[AVX512]] uint32_t filter_by_bitset(Op op, Values values, const Word* words, Low* out) {
  const Mask invert = op == Op::AndNot ? ~Mask{} : 0;
  Low* next = out;
  for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
    next = emit(next, found_in_bitset(values.data(), words) ^ invert,
                _mm512_loadu_si512(values.data()));
  }
  return next - out + loops::filter_by_bitset(op, values, words, next);
}

template <uint16_t distance>
[[AVX512]] inline Vector compare_and_swap(Vector values) {
  const Vector partners = _mm512_permutexvar_epi16(vector(kIndexes ^ distance), values);
  const Mask upper = ~Mask{} / ((1U << distance) + 1) << distance;
  return _mm512_mask_max_epu16(_mm512_min_epu16(values, partners), upper, values, partners);
}

[[AVX512]] inline Vector sort_bitonic(Vector values) {
  values = compare_and_swap<8>(compare_and_swap<16>(values));
  return compare_and_swap<1>(compare_and_swap<2>(compare_and_swap<4>(values)));
}

// A bitonic merge: each turn takes 32 more values and gives out the smallest 32 that it holds.
[[AVX512]] uint32_t merge_arrays(Op op, Values left, Values right, Low* out) {
  const Vector padding = broadcast(UINT16_MAX);
  Vector held = load_padded(left, 0, padding);
  Vector before = broadcast(std::min<uint16_t>(left[0], right[0]) - 1);
  Low* next = out;
  size_t i = kLanes;
  size_t j = 0;
  for (size_t done = 0, total = left.size() + right.size(); done < total; done += kLanes) {
    const uint32_t left_head = left[std::min(i, left.size() - 1)] | (i >= left.size()) << 16;
    const uint32_t right_head = right[std::min(j, right.size() - 1)] | (j >= right.size()) << 16;
    const Mask from_left = j > 0 && left_head <= right_head ? ~Mask{} : 0;
    const Vector taken = _mm512_mask_mov_epi16(load_padded(right, j, padding), from_left,
                                               load_padded(left, i, padding));
    i += from_left & kLanes;
    j += ~from_left & kLanes;

    const Vector reversed = _mm512_permutexvar_epi16(vector(31 - kIndexes), taken);
    const Vector sorted = sort_bitonic(_mm512_min_epu16(held, reversed));
    held = sort_bitonic(_mm512_max_epu16(held, reversed));

    const Mask real = first_lanes(total - done);
    const Vector previous = _mm512_permutex2var_epi16(before, vector(kIndexes + 31), sorted);
    const Mask repeats = _mm512_mask_cmpeq_epu16_mask(real, sorted, previous);
    if (op == Op::Xor) next -= repeats & 1;  // its twin went out last turn
    next = emit(next, real & ~(op == Op::Xor ? repeats | repeats >> 1 : repeats), sorted);
    before = sorted;
  }
  return next - out;
}

// Up to 16 runs, a 32-bit lane each. Lanes past the last run hold empty ones.
struct RunLanes {
  using Numbers = int32_t __attribute__((vector_size(64)));
  static constexpr size_t kCount = 16;

  [[AVX512]] RunLanes(Runs runs, size_t from)
      : real(static_cast<__mmask16>(first_lanes(runs.size() - from))) {
    const auto both = reinterpret_cast<Numbers>(_mm512_maskz_loadu_epi32(real, runs.data() + from));
    firsts = both & 0xffff;
    lengths = (both >> 16 & 0xffff) + reinterpret_cast<Numbers>(_mm512_maskz_set1_epi32(real, 1));
  }

  [[AVX512]] static uint32_t sum(Numbers numbers) {
    uint32_t total = 0;
    for (size_t i = 0; i < kCount; ++i) total += numbers[i];
    return total;
  }

  __mmask16 real;
  Numbers firsts;
  Numbers lengths;
};

[[AVX512]] bool are_apart(Runs runs) {
  __mmask16 touches = 0;
  for (size_t i = 1; i < runs.size(); i += RunLanes::kCount) {
    const RunLanes before(runs, i - 1);
    const RunLanes after(runs, i);
    touches |=
        _mm512_mask_cmple_epi32_mask(after.real, reinterpret_cast<Vector>(after.firsts),
                                     reinterpret_cast<Vector>(before.firsts + before.lengths));
  }
  return touches == 0;
}

[[AVX512]] uint32_t count_run_values(Runs runs) {
  RunLanes::Numbers counts{};
  for (size_t i = 0; i < runs.size(); i += RunLanes::kCount) counts += RunLanes(runs, i).lengths;
  return RunLanes::sum(counts);
}

// Gives the runs that begin by `last`, and drops those that also end by it.
[[AVX512]] inline Runs take_runs(Runs& runs, uint32_t last) {
  size_t count = 0;
  for (size_t more = RunLanes::kCount; more == RunLanes::kCount; count += more) {
    const RunLanes block(runs, count);
    more = std::popcount(_mm512_mask_cmple_epi32_mask(
        block.real, reinterpret_cast<Vector>(block.firsts), _mm512_set1_epi32(last)));
  }
  const Runs taken = runs.first(count);
  runs = runs.subspan(count - (count > 0 && taken.back().last() > last));
  return taken;
}

[[AVX512]] uint32_t count_common_runs(Runs left, Runs right) {
  if (left.size() < right.size()) std::swap(left, right);
  RunLanes::Numbers counts{};
  for (size_t i = 0; i < left.size() && !right.empty(); i += RunLanes::kCount) {
    const RunLanes block(left, i);
    const RunLanes::Numbers ends = block.firsts + block.lengths;
    const uint32_t last = left[std::min(i + RunLanes::kCount, left.size()) - 1].last();
    for (const Run run : take_runs(right, last)) {
      const auto first = RunLanes::Numbers{} + run.first.value;
      const auto end = first + (run.extra + 1);
      const auto shared = (ends < end ? ends : end) - (block.firsts > first ? block.firsts : first);
      counts += shared > 0 ? shared : 0;
    }
  }
  return RunLanes::sum(counts);
}

[[AVX512]] uint32_t filter_by_runs(Op op, Values values, Runs runs, Low* out) {
  const Mask invert = op == Op::AndNot ? ~Mask{} : 0;
  Low* next = out;
  for (size_t i = 0; i < values.size(); i += kLanes) {
    const Vector block = load_padded(values, i, Vector{});
    Mask inside = 0;
    for (const Run run : take_runs(runs, values[std::min(i + kLanes, values.size()) - 1])) {
      inside |= _mm512_cmple_epu16_mask(_mm512_sub_epi16(block, broadcast(run.first)),
                                        broadcast(run.extra));
    }
    next = emit(next, first_lanes(values.size() - i) & (inside ^ invert), block);
  }
  return next - out;
}

// The numbers of the set bits of `bits`, a byte each.
[[AVX512]] inline Vector bit_numbers(uint64_t bits) {
  return _mm512_maskz_compress_epi8(bits, vector(kIndexes * 0x0202 + 0x0100));
}

// The lower or upper 32 bytes, a lane each.
[[AVX512]] inline Lanes half(Vector bytes, bool upper) {
  const __m256i part = upper ? _mm512_maskz_extracti64x4_epi64(0xff, bytes, 1)
                             : _mm512_maskz_extracti64x4_epi64(0xff, bytes, 0);
  return reinterpret_cast<Lanes>(_mm512_cvtepu8_epi16(part));
}

// Squeezes out the zero bytes first, so that a sparse bitset takes few turns to list.
[[AVX512]] uint32_t list_bits(const Word* words, Low* out) {
  alignas(64) static uint8_t bytes[kBitsetBytes + 64];
  alignas(64) static uint16_t bases[kBitsetBytes + 64];

  size_t count = 0;
  for (uint32_t i = 0; i < kBitsetWords; i += 8) {
    const Vector block = _mm512_loadu_si512(words + i);
    const uint64_t occupied = _mm512_test_epi8_mask(block, block);
    const Vector places = bit_numbers(occupied);
    const auto base = static_cast<uint16_t>(64 * i);
    _mm512_storeu_si512(bytes + count, _mm512_maskz_compress_epi8(occupied, block));
    _mm512_storeu_si512(bases + count, vector(half(places, false) * 8 + base));
    _mm512_storeu_si512(bases + count + kLanes, vector(half(places, true) * 8 + base));
    count += std::popcount(occupied);
  }
  store<uint64_t>(bytes + count, 0);

  Low* next = out;
  for (size_t i = 0; i < count; i += 8) {
    const auto word = load<uint64_t>(bytes + i);
    const Vector numbers = bit_numbers(word);
    const Vector eight_bases = _mm512_maskz_loadu_epi16(0xff, bases + i);
    for (const bool upper : {false, true}) {
      const Lanes bits = half(numbers, upper);
      const Vector base = _mm512_permutexvar_epi16(vector(bits / 8), eight_bases);
      _mm512_storeu_si512(next + upper * kLanes, _mm512_or_si512(base, vector(bits % 8)));
      if (std::popcount(word) <= 32) break;
    }
    next += std::popcount(word);
  }
  return next - out;
}

template <auto loop>
struct Avx512;

template <class Result, class... Arguments, Result (*loop)(Arguments...)>
struct Avx512<loop> {
  [[AVX512, gnu::flatten]] static Result call(Arguments... arguments) { return loop(arguments...); }
};

constexpr Kernels make_avx512_kernels() {
  Kernels table = loops::make_kernels<Avx512>();
  table.is_ascending = is_ascending;
  table.match_few = match_few;
  table.count_array_runs = count_array_runs;
  table.filter_by_array = filter_by_array;
  table.filter_by_bitset = filter_by_bitset;
  table.filter_by_runs = filter_by_runs;
  table.merge_arrays = merge_arrays;
  table.list_bits = list_bits;
  table.are_apart = are_apart;
  table.count_run_values = count_run_values;
  table.count_common_runs = count_common_runs;
  return table;
}

}  // namespace

extern constinit const Kernels kAvx512Kernels = make_avx512_kernels();

}  // namespace rb

#endif
