#include "core/order.h"

#include <algorithm>
#include <bit>

#include "core/conversion.h"
#include "core/cursor.h"

namespace rb {

namespace {

// How many of their first bytes two containers share.
uint32_t common_bytes(Container left, Container right) {
  const auto* a = static_cast<const uint8_t*>(left.data);
  const auto* b = static_cast<const uint8_t*>(right.data);
  const uint32_t size = std::min(left.size(), right.size());
  uint32_t at = 0;
  for (; at + 8 <= size; at += 8) {
    const uint64_t difference = load<uint64_t>(a + at) ^ load<uint64_t>(b + at);
    if (difference != 0) return at + std::countr_zero(difference) / 8;
  }
  while (at < size && a[at] == b[at]) ++at;
  return at;
}

// The values of `container` in the kind of `model`, which is a bitset or runs.
Container like(Container model, Container container) {
  if (model.kind == Kind::Bitset) {
    alignas(64) static ContainerBuffer buffer;
    write_bitset(container, buffer);
    return Container::bitset(buffer.bitset, container.cardinality);
  }
  static Run runs[kMaxArrayValues];
  return Container::of_runs({runs, write_runs(container, runs)}, container.cardinality);
}

// How many of their first values two containers share.
uint32_t common_values(Container a, Container b) {
  if (a.kind != b.kind) {
    if (a.kind == Kind::Array || b.kind == Kind::Bitset) std::swap(a, b);
    b = like(a, b);
  }
  const uint32_t bytes = common_bytes(a, b);
  if (bytes == std::min(a.size(), b.size())) return std::min(a.cardinality, b.cardinality);
  if (a.kind == Kind::Array) return bytes / sizeof(Low);
  if (a.kind == Kind::Bitset) {
    const uint32_t word = bytes / sizeof(Word);
    const uint32_t value = 64 * word + std::countr_zero(a.words()[word] ^ b.words()[word]);
    return std::min(rank(a, value), rank(b, value));
  }
  const uint32_t index = bytes / sizeof(Run);
  const Run x = a.runs()[index];
  const Run y = b.runs()[index];
  return count_values(a.runs().first(index)) +
         (x.first == y.first ? std::min<uint32_t>(x.extra, y.extra) + 1 : 0);
}

}  // namespace

int compare(const Bitmap& left, const Bitmap& right) {
  Cursor a(left);
  Cursor b(right);
  while (!a.done() && a.key() == b.key()) {
    const Container x = a.container();
    const Container y = b.container();
    const uint32_t common = common_values(x, y);
    if (common < x.cardinality && common < y.cardinality) {
      return value_at(x, common) < value_at(y, common) ? -1 : 1;
    }
    // A side with values left stays behind, and the keys then tell the two apart.
    if (common == x.cardinality) a.next();
    if (common == y.cardinality) b.next();
  }
  if (a.done() || b.done()) return int{b.done()} - int{a.done()};
  return a.key() < b.key() ? -1 : 1;
}

// The gaps before the first members, each as its number of binary digits plus one, then its digits
// after the leading one. That code keeps order, and zeros stand for the end of the list.
uint64_t abbreviate(const Bitmap& bitmap) {
  constexpr int kLengthBits = 7;
  uint64_t code = 0;
  int used = 0;
  const auto append = [&](uint64_t value, int bits) {
    if (bits > 0 && used < 64) code |= value << (64 - bits) >> used;
    used += bits;
  };

  Member expected = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const Container container = cursor.container();
    for (uint32_t i = 0; i < container.cardinality; ++i) {
      const Member member = member_of(cursor.key(), value_at(container, i));
      const uint64_t gap = member - expected;
      const int digits = std::bit_width(gap);
      append(digits + 1, kLengthBits);
      append(gap, std::max(digits - 1, 0));
      if (used >= 64) return code;
      expected = member + 1;
    }
  }
  return code;
}

}  // namespace rb
