// Kernels as plain loops, shaped so that compilers vectorize them. Each instruction set gets its
// own compiled copy through make_kernels().
#pragma once

#include <bit>

#include "core/croaring.h"
#include "core/kernels.h"

namespace rb::loops {

inline uint32_t count_descents(Values values) {
  uint16_t descents = 0;
  for (size_t i = 1; i < values.size(); ++i) descents += values[i] <= values[i - 1];
  return descents;
}

inline uint64_t match_few(Values values, Values other) {
  if (count_descents(values) + count_descents(other) > 0) return kDisordered;
  uint64_t matches = 0;
  for (size_t i = 0, j = 0; i < values.size() && j < other.size();) {
    const uint16_t left = values[i];
    const uint16_t right = other[j];
    matches |= uint64_t{left == right} << i;
    i += left <= right;
    j += right <= left;
  }
  return matches;
}

inline uint32_t count_array_runs(Values values) {
  uint16_t gaps = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    gaps += static_cast<uint16_t>(values[i] - values[i - 1]) != 1;
  }
  return gaps + 1;
}

inline uint32_t bit(const Word* words, uint32_t value) {
  return (words[value / 64] >> (value % 64)) & 1;
}

inline uint32_t filter_by_bitset(Op op, Values values, const Word* words, Low* out) {
  const uint32_t invert = op == Op::AndNot;
  size_t count = 0;
  for (const uint16_t value : values) {
    out[count] = value;
    count += bit(words, value) ^ invert;
  }
  return count;
}

inline uint32_t count_in_bitset(Values values, const Word* words) {
  uint32_t count = 0;
  for (const uint16_t value : values) count += bit(words, value);
  return count;
}

// Takes turns among parts of the array, for neighbours often share a word and would have to wait
// for each other's store.
template <class Change>
void change_bits(Values values, uint32_t* words, Change change) {
  constexpr size_t kParts = 8;
  constexpr size_t kMinToPart = 64;  // below that, a second loop's end costs more to mispredict
  const size_t part = values.size() < kMinToPart ? 0 : values.size() / kParts;
  const auto take = [=](uint32_t value) { change(words[value / 32], 1U << (value % 32)); };
  for (size_t i = 0; i < part; ++i) {
    for (size_t j = 0; j < kParts; ++j) take(values[i + j * part]);
  }
  for (const uint16_t value : values.subspan(kParts * part)) take(value);
}

inline void apply_values(Op op, Values values, uint64_t* words) {
  auto* halves = reinterpret_cast<uint32_t*>(words);
  if (op == Op::Or) {
    change_bits(values, halves, [](uint32_t& word, uint32_t bit) { word |= bit; });
  } else if (op == Op::Xor) {
    change_bits(values, halves, [](uint32_t& word, uint32_t bit) { word ^= bit; });
  } else {
    change_bits(values, halves, [](uint32_t& word, uint32_t bit) { word &= ~bit; });
  }
}

inline void apply_to_each(Op op, Values values, const uint8_t* ends, uint64_t* const* bitsets) {
  for (size_t i = 0; i < values.size(); ++i) {
    const uint32_t value = values[i];
    const uint64_t bit = uint64_t{1} << (value % 64);
    uint64_t& word = (*bitsets)[value / 64];
    word = op == Op::Or ? word | bit : word ^ bit;
    bitsets += ends[i];
  }
}

inline uint32_t count_bits(const Word* words, uint32_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; ++i) bits += std::popcount<uint64_t>(words[i]);
  return bits;
}

inline uint32_t count_common_bits(const Word* left, const Word* right) {
  uint64_t bits = 0;
  for (size_t i = 0; i < kBitsetWords; ++i) bits += std::popcount(left[i] & right[i]);
  return bits;
}

inline Census take_census(const Word* words) {
  uint64_t values = std::popcount<uint64_t>(words[0]);
  uint64_t runs = std::popcount(words[0] & ~(words[0] << 1));
  for (size_t i = 1; i < kBitsetWords; ++i) {
    values += std::popcount<uint64_t>(words[i]);
    runs += std::popcount(words[i] & ~(words[i] << 1 | words[i - 1] >> 63));
  }
  return {static_cast<uint32_t>(values), static_cast<uint32_t>(runs)};
}

inline void combine_bitsets(Op op, const Word* left, const Word* right, Word* out) {
  const auto each = [=](auto combine) {
    for (size_t i = 0; i < kBitsetWords; ++i) out[i].value = combine(left[i], right[i]);
  };
  switch (op) {
    case Op::And: each([](uint64_t a, uint64_t b) { return a & b; }); break;
    case Op::Or: each([](uint64_t a, uint64_t b) { return a | b; }); break;
    case Op::Xor: each([](uint64_t a, uint64_t b) { return a ^ b; }); break;
    case Op::AndNot: each([](uint64_t a, uint64_t b) { return a & ~b; }); break;
  }
}

inline uint32_t list_bits(const Word* words, Low* out) {
  // Six at a time, overshooting: most words then take one turn and no unpredictable branch.
  constexpr int kStep = 6;
  Low* next = out;
  for (uint32_t i = 0; i < kBitsetWords; ++i) {
    uint64_t word = words[i];
    Low* place = next;
    next += std::popcount(word);
    do {
      for (int j = 0; j < kStep; ++j, word &= word - 1) *place++ = 64 * i + std::countr_zero(word);
    } while (word != 0);
  }
  return next - out;
}

inline bool are_apart(Runs runs) {
  uint32_t touches = 0;
  for (size_t i = 1; i < runs.size(); ++i) {
    const auto before = load<uint32_t>(&runs[i - 1]);
    touches |= (load<uint32_t>(&runs[i]) & 0xffff) <= (before & 0xffff) + (before >> 16) + 1;
  }
  return touches == 0;
}

inline uint32_t count_run_values(Runs runs) {
  uint32_t count = runs.size();
  for (const Run& run : runs) count += load<uint32_t>(&run) >> 16;
  return count;
}

inline void list_run_values(Runs runs, Low* out) {
  // Whole vectors, overshooting: most runs then take one store and no unpredictable branch.
  using Lanes = uint16_t __attribute__((vector_size(32)));
  constexpr Lanes kSteps{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (const Run run : runs) {
    Lanes values = kSteps + run.first.value;
    for (uint32_t done = 0; done <= run.extra; done += 16, values += 16) {
      std::memcpy(static_cast<void*>(out + done), &values, sizeof values);
    }
    out += run.extra + 1;
  }
}

inline bool is_orderly(const Directory& directory) {
  const Descriptor* descriptors = directory.descriptors;
  const Unaligned<uint32_t>* offsets = directory.offsets;
  const auto gap_is_wrong = [=](size_t i) {
    const uint32_t cardinality = (load<uint32_t>(descriptors + i) >> 16) + 1;
    return offsets[i + 1] - offsets[i] != std::min(2 * cardinality, kBitsetBytes);
  };
  uint32_t descents = 0;
  uint32_t wrong_gaps = 0;
  for (size_t i = 0; i + 1 < directory.count; ++i) {
    const auto key = [=](size_t index) { return load<uint32_t>(descriptors + index) & 0xffff; };
    descents += (key(i + 1) <= key(i)) + (offsets[i + 1] <= offsets[i]);
    wrong_gaps += gap_is_wrong(i);
  }
  // A run container's size is in its payload, and is checked when that is read.
  if (directory.run_flags) {
    for (size_t byte = 0; 8 * byte < directory.count; ++byte) {
      for (uint32_t flags = directory.run_flags[byte]; flags != 0; flags &= flags - 1) {
        const size_t i = 8 * byte + std::countr_zero(flags);
        wrong_gaps -= i + 1 < directory.count && gap_is_wrong(i);
      }
    }
  }
  return descents == 0 && wrong_gaps == 0;
}

// `Compiled<loop>::call` must be the loop, inlined into a function for one instruction set.
template <template <auto> class Compiled>
constexpr Kernels make_kernels() {
  return {
      .count_descents = Compiled<count_descents>::call,
      .count_array_runs = Compiled<count_array_runs>::call,
      .filter_by_array = croaring::filter_by_array,
      .filter_by_bitset = Compiled<filter_by_bitset>::call,
      .filter_by_runs = croaring::filter_by_runs,
      .count_in_bitset = Compiled<count_in_bitset>::call,
      .merge_arrays = croaring::merge_arrays,
      .apply_values = Compiled<apply_values>::call,
      .apply_to_each = Compiled<apply_to_each>::call,
      .match_few = Compiled<match_few>::call,
      .count_bits = Compiled<count_bits>::call,
      .count_common_bits = Compiled<count_common_bits>::call,
      .take_census = Compiled<take_census>::call,
      .combine_bitsets = Compiled<combine_bitsets>::call,
      .list_bits = Compiled<list_bits>::call,
      .are_apart = Compiled<are_apart>::call,
      .count_run_values = Compiled<count_run_values>::call,
      .count_common_runs = croaring::count_common_runs,
      .list_run_values = Compiled<list_run_values>::call,
      .is_orderly = Compiled<is_orderly>::call,
  };
}

}  // namespace rb::loops
