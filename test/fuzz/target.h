// What a fuzz target defines. driver.cpp turns it into libFuzzer's entry points.
#pragma once

#include <utility>

#include "unit/expect.h"

namespace rb::test {

// A failed expectation, or an error that escapes, is a finding.
void check_input(Bytes input);

// A valid input. Mutation alone would seldom get past a header, or fill a bitset.
ByteString sample_input(Random& random);

// The next byte, or zero at the end.
inline uint8_t take_byte(Bytes& input) {
  if (input.empty()) return 0;
  return std::exchange(input, input.subspan(1)).front();
}

// Mostly small, for small inputs run faster.
inline Set sample_set(Random& random, Width width) {
  return random_set(random, width, random.among({1, 3, 3, 40, 40, 40, 300, 6000}));
}

}  // namespace rb::test
