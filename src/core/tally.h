// Sorts members that lie close together by setting a bit for each, which resolves repeats too.
#pragma once

#include <optional>

#include "core/conversion.h"
#include "core/kernels.h"

namespace rb {

// Or keeps one of each, and Xor cancels them in pairs. Returns how many items remain; or nothing,
// having changed none, where sorting would be faster.
template <class T>
std::optional<size_t> tally(Op op, std::span<T> items) {
  constexpr size_t kMinForKey = 256;  // on average, to repay a pass over its bitset
  constexpr size_t kMaxKeys = 1024;   // whose bitsets stay in the processor's cache
  // Items that end in order are likely all in order, and a sort finds that out in one quick pass.
  if (items.size() < kMinForKey || std::ranges::is_sorted(items.last(kMinForKey))) return {};

  const size_t max_keys = std::min(items.size() / kMinForKey, kMaxKeys);
  T least = items[0];
  T most = least;
  const auto include = [&](size_t begin, size_t end) {
    for (const T item : items.subspan(begin, end - begin)) {
      least = std::min(least, item);
      most = std::max(most, item);
    }
  };
  include(0, 16);
  if (key_of(most) - key_of(least) >= max_keys) return {};
  in_batches(items.size(), include);
  const size_t keys = key_of(most) - key_of(least) + 1;
  if (keys > max_keys) return {};

  const T base = member_of(key_of(least), 0);
  void* bitsets = std::memset(host::allocate(keys * kBitsetBytes), 0, keys * kBitsetBytes);
  in_batches(items.size(), [=, words = static_cast<uint64_t*>(bitsets)](size_t begin, size_t end) {
    for (const T item : items.subspan(begin, end - begin)) {
      const uint64_t bit = uint64_t{1} << (item % 64);
      uint64_t& word = words[static_cast<T>(item - base) / 64];
      word = op == Op::Or ? word | bit : word ^ bit;
    }
  });

  alignas(64) static Low values[kContainerSpan + kValueSlack];
  T* out = items.data();
  for (size_t key = 0; key < keys; ++key) {
    host::check_interrupts();
    const size_t count =
        kernels->list_bits(static_cast<Word*>(bitsets) + key * kBitsetWords, values);
    const T first = base + member_of(key, 0);
    for (const uint16_t value : Values{values, count}) *out++ = first + value;
  }
  host::release(bitsets);
  return out - items.data();
}

}  // namespace rb
