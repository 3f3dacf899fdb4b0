// Kernels on arrays alone.
#ifdef __x86_64__

#include "core/avx512/vector.h"
#include "core/search.h"

namespace rb::avx512 {

namespace {

// Of the given pairs of neighbours, those that do not ascend.
[[AVX512]] inline Mask descents_in(const Low* values, Mask pairs) {
  return _mm512_mask_cmple_epu16_mask(pairs, _mm512_maskz_loadu_epi16(pairs, values + 1),
                                      _mm512_maskz_loadu_epi16(pairs, values));
}

[[AVX512]] uint32_t count_descents(Values values) {
  uint32_t count = 0;
  const Low* at = values.data();
  size_t pairs = values.size() - 1;
  for (; pairs > kLanes; pairs -= kLanes, at += kLanes) {
    count +=
        std::popcount(_mm512_cmple_epu16_mask(_mm512_loadu_si512(at + 1), _mm512_loadu_si512(at)));
  }
  return count + std::popcount(descents_in(at, first_lanes(pairs)));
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

// For a few values, or for far fewer than `other` has. No search waits for the one before.
[[AVX512]] inline uint32_t filter_one_by_one(Op op, Values values, Values other, Low* out) {
  const std::span blocks{reinterpret_cast<const Low(*)[kLanes]>(other.data()),
                         (other.size() - 1) / kLanes};
  const Vector largest = broadcast(other.back());
  uint32_t count = 0;
  for (const uint16_t value : values) {
    const size_t passed =
        count_leading(blocks, [=](auto& block) { return block[kLanes - 1] < value; });
    const Vector block = load_padded(other, passed * kLanes, largest);
    out[count] = value;
    count += (_mm512_cmpeq_epu16_mask(block, broadcast(value)) != 0) == (op == Op::And);
  }
  return count;
}

// Goes through two arrays in turns that use up 32 of `values` or 64 of `other`, with no branch that
// data decides.
struct ArrayFilter {
  // Each lane runs its own binary search among the 64, which two registers hold.
  [[AVX512, gnu::always_inline]] void take_turn(Values wanted_values, Values table) {
    const Vector largest = broadcast(table.back());
    const Vector wanted = load_padded(wanted_values, 0, largest);
    const Vector low_half = load_padded(table, 0, largest);
    const Vector high_half = load_padded(table, kLanes, largest);

    Vector place = _mm512_setzero_si512();
    for (size_t quarter = 16; quarter < 64; quarter += 16) {
      const Vector there = broadcast(table[std::min(quarter, table.size() - 1)]);
      place =
          _mm512_mask_mov_epi16(place, _mm512_cmple_epu16_mask(there, wanted), broadcast(quarter));
    }
    for (uint16_t step = 8; step > 0; step /= 2) {
      const Vector further = _mm512_or_si512(place, broadcast(step));
      const Vector there = _mm512_permutex2var_epi16(low_half, further, high_half);
      place = _mm512_mask_mov_epi16(place, _mm512_cmple_epu16_mask(there, wanted), further);
    }
    const Mask found =
        _mm512_cmpeq_epu16_mask(wanted, _mm512_permutex2var_epi16(low_half, place, high_half));
    const Mask decided =
        _mm512_mask_cmple_epu16_mask(first_lanes(wanted_values.size()), wanted, largest);
    next = emit(next, decided & (found ^ invert), wanted);

    const Vector last_wanted = broadcast(wanted_values.back());
    const size_t passed = std::popcount(_mm512_cmple_epu16_mask(low_half, last_wanted)) +
                          std::popcount(_mm512_cmple_epu16_mask(high_half, last_wanted));
    values = values.subspan(std::popcount(decided));
    other = other.subspan(std::min(passed, table.size()));
  }

  Values values;
  Values other;
  Mask invert;
  Low* next;
};

[[AVX512]] uint32_t filter_by_array(Op op, Values values, Values other, Low* out) {
  if (values.size() <= 4 + other.size() / 24) return filter_one_by_one(op, values, other, out);

  ArrayFilter filter{values, other, op == Op::AndNot ? ~Mask{} : 0, out};
  // With constant sizes the padding falls away.
  while (filter.values.size() >= kLanes && filter.other.size() >= 2 * kLanes) {
    filter.take_turn(filter.values.first(kLanes), filter.other.first(2 * kLanes));
  }
  while (!filter.values.empty() && !filter.other.empty()) {
    filter.take_turn(filter.values.first(std::min(filter.values.size(), kLanes)),
                     filter.other.first(std::min(filter.other.size(), 2 * kLanes)));
  }
  if (op == Op::AndNot) filter.next = std::ranges::copy(filter.values, filter.next).out;
  return filter.next - out;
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

}  // namespace

void add_array_kernels(Kernels& table) {
  table.count_descents = count_descents;
  table.match_few = match_few;
  table.count_array_runs = count_array_runs;
  table.filter_by_array = filter_by_array;
  table.merge_arrays = merge_arrays;
}

}  // namespace rb::avx512

#endif
