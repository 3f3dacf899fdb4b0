// Binary search without branches: probes by member are too random to predict.
#pragma once

#include <cstddef>
#include <span>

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

}  // namespace rb
