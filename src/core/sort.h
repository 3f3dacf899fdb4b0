// Sorting members and values.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "core/operation.h"
#include "core/search.h"

namespace rb {

// By radix, for comparisons cost several times as much.
void sort(std::span<uint16_t> members);
void sort(std::span<uint32_t> members);
void sort(std::span<uint64_t> members);

// Moves each item after the first `sorted` into its place among them. A repeat is dropped (Or) or
// takes its twin along (Xor). Returns how many items remain.
template <class T>
size_t insert_each(Op op, std::span<T> items, size_t sorted) {
  size_t size = sorted;
  for (const T item : items.subspan(sorted)) {
    const size_t index = count_leading(items.first(size), [=](T other) { return other < item; });
    T* place = items.data() + index;
    if (index == size || *place != item) {
      if (index < size) std::memmove(place + 1, place, (size - index) * sizeof(T));
      *place = item;
      ++size;
    } else if (op == Op::Xor) {
      std::memmove(place, place + 1, (--size - index) * sizeof(T));
    }
  }
  return size;
}

}  // namespace rb
