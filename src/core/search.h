// Binary search without branches: probes by member are too random to predict.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "core/operation.h"

namespace rb {

// The length of the prefix for which `is_before` holds. Stays in bounds on unsorted input too.
template <class T, class Predicate>
size_t count_leading(std::span<T> items, Predicate is_before) {
  if (items.empty()) return 0;
  size_t base = 0;
  for (size_t left = items.size(); left > 1;) {
    const size_t half = left / 2;
    base = is_before(items[base + half]) ? base + half : base;
    left -= half;
  }
  return base + is_before(items[base]);
}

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
