// Every operation on two stored values that nothing has validated.
//
// Input: width and access modes, a seed for the other arguments, the first value's size in two
// bytes, and the values.
#include "fuzz/target.h"
#include "unit/stored.h"
#include "unit/trial.h"

namespace rb::test {

void check_input(Bytes input) {
  const uint8_t modes = take_byte(input);
  const Width width = kWidths[modes % 2];
  Random random(take_byte(input));
  const size_t low = take_byte(input);
  const size_t claimed = low | take_byte(input) << 8;
  const size_t size = std::min(claimed, input.size());

  // With no second value, the first meets itself, so that their keys match.
  const Bytes second = size == input.size() ? input : input.subspan(size);
  try_everything(random, Stored(input.first(size), width, kAccesses[modes / 2 % 4]),
                 Stored(second, width, kAccesses[modes / 8 % 4]));
}

ByteString sample_input(Random& random) {
  ByteString input(4);
  store<uint16_t>(input.data(), random.bits());
  const Width width = kWidths[input[0] % 2];
  append(input, encode(sample_set(random, width), width, random.one_of(kForms)));
  store<uint16_t>(&input[2], input.size() - 4);
  append(input, encode(sample_set(random, width), width, random.one_of(kForms)));
  return input;
}

}  // namespace rb::test
