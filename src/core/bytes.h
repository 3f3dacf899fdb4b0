// Access to little-endian data at any address.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/host.h"

namespace rb {

static_assert(std::endian::native == std::endian::little, "stored bytes are read in place");

using Bytes = std::span<const uint8_t>;

// Short varlena headers and the run cookie's flags leave stored integers at odd addresses.
template <class T>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  T value;

  Unaligned() = default;
  Unaligned(T initial) : value(initial) {}  // NOLINT(google-explicit-constructor)
  operator T() const { return value; }      // NOLINT(google-explicit-constructor)
};

template <class T>
T load(const void* address) {
  return *static_cast<const Unaligned<T>*>(address);
}

template <class T>
void store(void* address, T value) {
  *static_cast<Unaligned<T>*>(address) = value;
}

// GCC takes a function that only prefetches for one without effects, and drops the call. This one
// it keeps, and so also its callers.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

// A memmove that can be cancelled: a value may be a gigabyte long.
inline void move_bytes(uint8_t* to, const uint8_t* from, size_t count) {
  in_batches(count, [=](size_t begin, size_t end) {
    const size_t offset = to < from ? begin : count - end;
    std::memmove(to + offset, from + offset, end - begin);
  });
}

}  // namespace rb
