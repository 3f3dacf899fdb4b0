#include "core/hash.h"

#include "core/arithmetic.h"
#include "core/conversion.h"
#include "core/cursor.h"

namespace rb {

namespace {

// The first digits of the fractions of pi and of the golden ratio.
constexpr uint64_t kStart = 0x243f6a8885a308d3;
constexpr uint64_t kMask = 0x9e3779b97f4a7c15;

uint64_t mix(uint64_t state, uint64_t first, uint64_t second) {
  const UInt128 product = UInt128{first ^ kMask} * (second ^ state);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t mix(uint64_t state, Container container) {
  const auto* bytes = static_cast<const uint8_t*>(container.data);
  const uint32_t size = container.size();
  uint32_t at = 0;
  for (; at + 16 <= size; at += 16) {
    state = mix(state, load<uint64_t>(bytes + at), load<uint64_t>(bytes + at + 8));
  }
  if (at == size) return state;
  UInt128 rest = 0;
  for (uint32_t end = size; end > at; end -= 2) rest = rest << 16 | load<uint16_t>(bytes + end - 2);
  return mix(state, static_cast<uint64_t>(rest), static_cast<uint64_t>(rest >> 64));
}

}  // namespace

// The members alone decide a container's smallest form, and most are stored in it already.
uint64_t hash(const Bitmap& bitmap, uint64_t seed) {
  alignas(64) static ContainerBuffer buffer;
  uint64_t state = kStart ^ seed;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const Container container = smallest(cursor.container(), buffer);
    state = mix(state, cursor.key(), uint64_t{container.size()} << 32 | container.cardinality);
    state = mix(state, container);
  }
  return mix(state, 0, 0);
}

}  // namespace rb
