// The inner loops, chosen at run time for the processor.
#pragma once

#include "core/container.h"
#include "core/operation.h"
#include "core/portable.h"

namespace rb {

struct Census {
  uint32_t values;
  uint32_t runs;
};

// The longest array that match_few() takes.
constexpr size_t kMaxFew = 32;

// What match_few() returns if an array does not ascend.
constexpr uint64_t kDisordered = UINT64_MAX;

// Those that write values return how many. `out` is at an even address, and has room for
// kValueSlack more.
struct Kernels {
  // Arrays. Filters keep the values inside the other container (And) or outside it (AndNot).
  uint32_t (*count_descents)(Values values);  // and repeats, among up to 65536 values
  uint32_t (*count_array_runs)(Values values);
  uint32_t (*filter_by_array)(Op op, Values values, Values other, Low* out);
  uint32_t (*filter_by_bitset)(Op op, Values values, const Word* words, Low* out);
  uint32_t (*filter_by_runs)(Op op, Values values, Runs runs, Low* out);
  uint32_t (*count_in_bitset)(Values values, const Word* words);
  uint32_t (*merge_arrays)(Op op, Values left, Values right, Low* out);  // Or, Xor
  void (*apply_values)(Op op, Values values, uint64_t* words);           // not And

  // Or and Xor. Moves on to the next bitset after each value that has a 1 in `ends`.
  void (*apply_to_each)(Op op, Values values, const uint8_t* ends, uint64_t* const* bitsets);

  // Arrays of 1 to kMaxFew values, unchecked. Sets bit i if `other` has values[i].
  uint64_t (*match_few)(Values values, Values other);

  // Bitsets
  uint32_t (*count_bits)(const Word* words, uint32_t count);
  uint32_t (*count_common_bits)(const Word* left, const Word* right);
  Census (*take_census)(const Word* words);
  void (*combine_bitsets)(Op op, const Word* left, const Word* right, Word* out);
  uint32_t (*list_bits)(const Word* words, Low* out);

  // Runs
  bool (*are_apart)(Runs runs);
  uint32_t (*count_run_values)(Runs runs);
  uint32_t (*count_common_runs)(Runs left, Runs right);
  void (*list_run_values)(Runs runs, Low* out);

  // Keys ascend, and offsets agree with the sizes of the containers between them.
  bool (*is_orderly)(const Directory& directory);
};

enum class Simd : uint8_t { None, Avx2, Avx512 };

// The best that the processor has.
Simd available_simd();

// Uses the best kernels that both `limit` and the processor allow. CRoaring makes its own choice.
void choose_kernels(Simd limit);

extern const Kernels* kernels;

inline bool is_ascending(Values values) { return kernels->count_descents(values) == 0; }

}  // namespace rb
