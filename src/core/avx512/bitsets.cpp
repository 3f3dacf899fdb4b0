// Kernels that go between bitsets and arrays.
#ifdef __x86_64__

#include "core/avx512/vector.h"
#include "core/kernel_loops.h"

namespace rb::avx512 {

namespace {

// In a shorter array, 32 values lie too far apart for found_in_bitset().
constexpr size_t kMinValuesForVectors = 160;

// Of 32 ascending values. They lie close together, so it is faster to load that stretch of the
// bitset and permute it than to gather from it.
[[AVX512]] inline Mask found_in_bitset(const Low* values, const Word* words) {
  // In cells of 16 bits.
  constexpr uint32_t kTable = 2 * kLanes;
  constexpr uint32_t kStretch = 4 * kTable;
  const auto* cells = reinterpret_cast<const Low*>(words);
  const Vector wanted = _mm512_loadu_si512(values);
  Vector found = wanted;
  for (uint32_t start = values[0] / 16; start <= values[kLanes - 1] / 16U; start += kStretch) {
    start = std::min(start, kContainerSpan / 16 - kStretch);
    const Vector places = _mm512_sub_epi16(_mm512_srli_epi16(wanted, 4), broadcast(start));
    for (uint32_t part = 0; part < kStretch; part += kTable) {
      const Low* table = cells + start + part;
      found = _mm512_mask_mov_epi16(found, _mm512_cmpge_epi16_mask(places, broadcast(part)),
                                    _mm512_permutex2var_epi16(_mm512_loadu_si512(table), places,
                                                              _mm512_loadu_si512(table + kLanes)));
    }
  }
  return _mm512_test_epi16_mask(_mm512_shrdv_epi16(found, found, wanted), broadcast(1));
}

[[AVX512]] uint32_t count_in_bitset(Values values, const Word* words) {
  uint32_t count = 0;
  if (values.size() >= kMinValuesForVectors) {
    for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
      count += std::popcount(found_in_bitset(values.data(), words));
    }
  }
  return count + loops::count_in_bitset(values, words);
}

[[AVX512]] uint32_t filter_by_bitset(Op op, Values values, const Word* words, Low* out) {
  const Mask invert = op == Op::AndNot ? ~Mask{} : 0;
  Low* next = out;
  if (values.size() >= kMinValuesForVectors) {
    for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
      next = emit(next, found_in_bitset(values.data(), words) ^ invert,
                  _mm512_loadu_si512(values.data()));
    }
  }
  return next - out + loops::filter_by_bitset(op, values, words, next);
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
    // Needless stores would overlap the next ones, which triples the time of this loop.
    if (std::popcount(occupied) > 32) {
      _mm512_storeu_si512(bases + count + kLanes, vector(half(places, true) * 8 + base));
    }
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

}  // namespace

void add_bitset_kernels(Kernels& table) {
  table.count_in_bitset = count_in_bitset;
  table.filter_by_bitset = filter_by_bitset;
  table.list_bits = list_bits;
}

}  // namespace rb::avx512

#endif
