// The random numbers behind samples and splits. Users keep what these decide, so nothing here may
// ever change; docs/reference.md states it for those who compute the same elsewhere.
#pragma once

#include <cstdint>

namespace rb {

// Output number `index`, from 1, of the SplitMix64 generator.
constexpr uint64_t splitmix64(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + index * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace rb
