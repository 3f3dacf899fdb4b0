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

// Which of `wanted` are in `table`, whose 64 values or fewer the two halves hold. Each lane runs
// its own binary search. The first and the last steps try several places at once, to wait less.
[[AVX512, gnu::always_inline]] inline Mask found_in(Vector wanted, Values table, Vector low_half,
                                                    Vector high_half) {
  Vector place = _mm512_setzero_si512();
  for (size_t quarter = 16; quarter < 64; quarter += 16) {
    const Vector there = broadcast(table[std::min(quarter, table.size() - 1)]);
    place =
        _mm512_mask_mov_epi16(place, _mm512_cmple_epu16_mask(there, wanted), broadcast(quarter));
  }
  for (uint16_t step = 8; step > 1; step /= 2) {
    const Vector further = place | broadcast(step);
    const Vector there = _mm512_permutex2var_epi16(low_half, further, high_half);
    place = _mm512_mask_mov_epi16(place, _mm512_cmple_epu16_mask(there, wanted), further);
  }
  const Vector even = _mm512_permutex2var_epi16(low_half, place, high_half);
  const Vector odd = _mm512_permutex2var_epi16(low_half, place | broadcast(1), high_half);
  const Vector difference = _mm512_min_epu16(wanted ^ even, wanted ^ odd);
  return _mm512_testn_epi16_mask(difference, difference);
}

// Goes through two arrays in turns that use up 32 of `values` or 64 of `other`, with no branch that
// data decides.
struct ArrayFilter {
  [[AVX512, gnu::always_inline]] void take_turn(size_t value_count, size_t other_count) {
    const Values table{other, other_count};
    const Vector largest = broadcast(table.back());
    const Vector wanted = load_padded({values, value_count}, 0, largest);
    const Vector low_half = load_padded(table, 0, largest);
    const Vector high_half = load_padded(table, kLanes, largest);

    const Vector last_wanted = broadcast(values[value_count - 1]);
    const Mask decided = _mm512_mask_cmple_epu16_mask(first_lanes(value_count), wanted, largest);
    values += std::popcount(decided);
    other += std::popcount(
        _mm512_mask_cmple_epu16_mask(first_lanes(other_count), low_half, last_wanted));
    other += std::popcount(_mm512_mask_cmple_epu16_mask(
        first_lanes(other_count - std::min(other_count, kLanes)), high_half, last_wanted));

    next = emit(next, decided & (found_in(wanted, table, low_half, high_half) ^ invert), wanted);
  }

  const Low* values;
  const Low* other;
  Mask invert;
  Low* next;
};

[[AVX512]] uint32_t filter_by_array(Op op, Values values, Values other, Low* out) {
  if (values.size() <= 4 + other.size() / 24) return filter_one_by_one(op, values, other, out);

  ArrayFilter filter{values.data(), other.data(), op == Op::AndNot ? ~Mask{} : 0, out};
  const auto values_left = [&]() -> size_t {
    return std::to_address(values.end()) - filter.values;
  };
  const auto other_left = [&]() -> size_t { return std::to_address(other.end()) - filter.other; };
  // With constant sizes the padding falls away.
  while (values_left() >= kLanes && other_left() >= 2 * kLanes) {
    filter.take_turn(kLanes, 2 * kLanes);
  }
  while (values_left() > 0 && other_left() > 0) {
    filter.take_turn(std::min(values_left(), kLanes), std::min(other_left(), 2 * kLanes));
  }
  if (op == Op::AndNot) filter.next = std::copy_n(filter.values, values_left(), filter.next);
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

// Each turn looks at the next 32 of either array, and gives out the smallest 32 of those. The next
// turn waits only for how many each side gave, and not for the sorting.
struct ArrayMerge {
  [[AVX512, gnu::always_inline]] void take_turn(Vector left, Vector right, Mask real) {
    const Vector reversed = _mm512_permutexvar_epi16(vector(31 - kIndexes), right);
    const size_t from_left = std::popcount(_mm512_cmple_epu16_mask(left, reversed));
    left_done += from_left;
    right_done += kLanes - from_left;

    const Vector sorted = sort_bitonic(_mm512_min_epu16(left, reversed));
    const Vector previous = _mm512_permutex2var_epi16(before, vector(kIndexes + 31), sorted);
    const Mask repeats = _mm512_mask_cmpeq_epu16_mask(real, sorted, previous);
    if (op == Op::Xor) next -= repeats & 1;  // its twin went out last turn
    next = emit(next, real & ~(op == Op::Xor ? repeats | repeats >> 1 : repeats), sorted);
    before = sorted;
  }

  Vector before;
  Op op;
  Low* next;
  size_t left_done = 0;
  size_t right_done = 0;
};

[[AVX512]] uint32_t merge_arrays(Op op, Values left, Values right, Low* out) {
  ArrayMerge merge{broadcast(std::min<uint16_t>(left[0], right[0]) - 1), op, out};
  while (merge.left_done + kLanes <= left.size() && merge.right_done + kLanes <= right.size()) {
    merge.take_turn(_mm512_loadu_si512(&left[merge.left_done]),
                    _mm512_loadu_si512(&right[merge.right_done]), ~Mask{});
  }
  // Padding may be taken for a real 65535, which comes to the same.
  const Vector padding = broadcast(UINT16_MAX);
  const size_t total = left.size() + right.size();
  for (size_t done = merge.left_done + merge.right_done; done < total; done += kLanes) {
    merge.take_turn(load_padded(left, merge.left_done, padding),
                    load_padded(right, merge.right_done, padding), first_lanes(total - done));
  }
  return merge.next - out;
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
