// The check of a directory, which on a small bitmap is most of a lookup's work.
#ifdef __x86_64__

#include "core/avx512/vector.h"

namespace rb::avx512 {

namespace {

using Numbers = uint32_t __attribute__((vector_size(64)));
constexpr size_t kEntries = 16;

[[AVX512]] inline Numbers load_numbers(__mmask16 lanes, const void* from) {
  return reinterpret_cast<Numbers>(_mm512_maskz_loadu_epi32(lanes, from));
}

[[AVX512]] inline __mmask16 are_set(Numbers numbers) {
  return _mm512_test_epi32_mask(reinterpret_cast<Vector>(numbers),
                                reinterpret_cast<Vector>(numbers));
}

[[AVX512]] bool is_orderly(const Directory& directory) {
  __mmask16 wrong = 0;
  for (size_t i = 0; i + 1 < directory.count; i += kEntries) {
    const auto pairs = static_cast<__mmask16>(first_lanes(directory.count - 1 - i));
    const Numbers descriptors = load_numbers(pairs, directory.descriptors + i);
    const Numbers next_descriptors = load_numbers(pairs, directory.descriptors + i + 1);
    const Numbers offsets = load_numbers(pairs, directory.offsets + i);
    const Numbers next_offsets = load_numbers(pairs, directory.offsets + i + 1);
    const Numbers as_arrays = 2 * (descriptors >> 16) + 2;
    const Numbers sizes = as_arrays < kBitsetBytes ? as_arrays : kBitsetBytes;

    // A run container's size is in its payload. Descriptors follow the flags, so two bytes are
    // there.
    const uint16_t runs = directory.run_flags ? load<uint16_t>(directory.run_flags + i / 8) : 0;
    const auto descents =
        ((next_descriptors & 0xffff) <= (descriptors & 0xffff)) | (next_offsets <= offsets);
    wrong |= pairs & (are_set(reinterpret_cast<Numbers>(descents)) |
                      (are_set(next_offsets - offsets - sizes) & ~runs));
  }
  return wrong == 0;
}

}  // namespace

void add_directory_kernels(Kernels& table) { table.is_orderly = is_orderly; }

}  // namespace rb::avx512

#endif
