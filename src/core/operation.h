// The four set operations.
#pragma once

#include <cstdint>

namespace rb {

enum class Op : uint8_t { And, Or, Xor, AndNot };

// Whether the result holds a member found only on the left, only on the right, or on both sides.
constexpr bool keeps_left(Op op) { return op != Op::And; }
constexpr bool keeps_right(Op op) { return op == Op::Or || op == Op::Xor; }
constexpr bool keeps_common(Op op) { return op == Op::And || op == Op::Or; }

constexpr uint64_t result_count(Op op, uint64_t left, uint64_t right, uint64_t common) {
  return (keeps_left(op) ? left - common : 0) + (keeps_right(op) ? right - common : 0) +
         (keeps_common(op) ? common : 0);
}

}  // namespace rb
