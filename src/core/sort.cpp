#include "core/sort.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/buffer.h"
#include "core/bytes.h"

namespace rb {

namespace {

constexpr size_t kMaxForInsertion = 32;
constexpr int kMaxDigitBits = 11;
constexpr int kMaxPassesFromBelow = 4;

// Beyond this, passes over everything leave the cache, and splitting first pays.
constexpr size_t kMaxBytesFromBelow = size_t{1} << 20;

template <class T>
void insertion_sort(std::span<T> items) {
  for (size_t i = 1; i < items.size(); ++i) {
    const T item = items[i];
    size_t place = i;
    for (; place > 0 && items[place - 1] > item; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

// How many low bits tell the items apart; none if they are in order already.
template <class T>
int bits_to_sort(std::span<const T> items) {
  T differing = 0;
  T descents = 0;
  in_batches(items.size() - 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      differing |= items[i] ^ items[i + 1];
      descents |= items[i] > items[i + 1];
    }
  });
  return descents == 0 ? 0 : std::bit_width(differing);
}

// A stable pass by one digit. Leaves in `ends` where each digit's items end.
template <class T>
void distribute(std::span<const T> from, T* to, int shift, int bits, uint32_t* ends) {
  const uint32_t mask = (1U << bits) - 1;
  std::fill_n(ends, mask + 1, 0);
  in_batches(from.size(), [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) ++ends[(from[i] >> shift) & mask];
  });
  std::exclusive_scan(ends, ends + mask + 1, ends, 0U);
  in_batches(from.size(), [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) to[ends[(from[i] >> shift) & mask]++] = from[i];
  });
}

template <class T>
void copy_items(const T* from, size_t count, T* to) {
  move_bytes(reinterpret_cast<uint8_t*>(to), reinterpret_cast<const uint8_t*>(from),
             count * sizeof(T));
}

template <class T>
void radix_sort(std::span<T> items, T* spare, int bits) {
  if (items.size() > 1024) host::check_interrupts();
  uint32_t ends[1 << kMaxDigitBits];
  const int widest = std::min<int>(std::bit_width(items.size()), kMaxDigitBits);
  const int passes = (bits + widest - 1) / widest;

  if (passes <= kMaxPassesFromBelow && items.size_bytes() <= kMaxBytesFromBelow) {
    const int digit = (bits + passes - 1) / passes;
    T* from = items.data();
    for (int shift = 0; shift < bits; shift += digit, std::swap(from, spare)) {
      distribute<T>({from, items.size()}, spare, shift, digit, ends);
    }
    if (from != items.data()) copy_items(from, items.size(), items.data());
    return;
  }

  const int digit = std::min(bits, items.size_bytes() > kMaxBytesFromBelow ? 8 : widest);
  distribute<T>(items, spare, bits - digit, digit, ends);
  copy_items(spare, items.size(), items.data());
  uint32_t begin = 0;
  for (const uint32_t end : std::span(ends, 1U << digit)) {
    const std::span<T> part = items.subspan(begin, end - begin);
    if (part.size() <= kMaxForInsertion) {
      insertion_sort(part);
    } else if (const int part_bits = bits_to_sort<T>(part)) {
      radix_sort(part, spare, part_bits);
    }
    begin = end;
  }
}

template <class T>
void sort_items(std::span<T> items) {
  if (items.size() <= kMaxForInsertion) {
    insertion_sort(items);
  } else if (const int bits = bits_to_sort<T>(items)) {
    Buffer<T> spare;
    spare.reserve(items.size());
    // In order, for the first scattered stores would fault in all of its huge pages at a stretch.
    in_batches(items.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; i += 4096) spare[i] = 0;
    });
    radix_sort(items, spare.data(), bits);
    spare.release();
  }
}

}  // namespace

void sort(std::span<uint16_t> members) { sort_items(members); }
void sort(std::span<uint32_t> members) { sort_items(members); }
void sort(std::span<uint64_t> members) { sort_items(members); }

}  // namespace rb
