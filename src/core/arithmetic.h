// 128-bit integers, and what hash tables and random draws have in common.
#pragma once

#include <cstdint>

namespace rb {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

// 2^64 over the golden ratio. Its multiples spread evenly over the 64-bit numbers.
constexpr uint64_t kGoldenStep = 0x9e3779b97f4a7c15;

// Takes 64 random bits to a number below `bound`. Samples and splits that users keep depend on it.
constexpr uint64_t scale(uint64_t bits, uint64_t bound) { return UInt128{bits} * bound >> 64; }

}  // namespace rb
