#include "core/slot.h"

#include <bit>

#include "core/container_algebra.h"
#include "core/conversion.h"
#include "core/kernels.h"
#include "core/sort.h"

namespace rb {

namespace {

// Runs are merged as they come while that is cheap, so that long ones never become bitsets.
constexpr uint32_t kMaxBytesToMerge = 128;

// Up to this many unsorted values, inserting each beats a pass through a bitset.
constexpr uint32_t kMaxToInsert = 24;

// Beyond this many, a pass over a whole bitset beats looking up each value in it.
constexpr uint32_t kMaxToWeedUnsorted = 128;

// In terms of the values that a merge goes through in that time.
constexpr uint32_t kCostOfMerge = 48;
constexpr uint32_t kCostOfBitset = 1024;

// All zero between calls: nothing that uses it can fail or be cancelled.
alignas(64) ContainerBuffer marks;
alignas(64) ContainerBuffer scratch;

// `more` ascends, and lies after `head` in the same block. Returns the new length of `head`.
uint32_t merge_into(Op op, std::span<Low> head, Values more) {
  Low* to = head.data() + head.size();
  if (!head.empty() && head.back() >= more.front()) {
    more = {scratch.values, kernels->merge_arrays(op, head, more, scratch.values)};
    to = head.data();
  }
  if (to != more.data()) std::memmove(to, more.data(), more.size_bytes());
  return to - head.data() + more.size();
}

size_t ascent_length(Values values) {
  size_t length = 1;
  while (length < values.size() && values[length - 1] < values[length]) ++length;
  return length;
}

// Merges the values of several containers in a row.
uint32_t merge_each_ascent(Op op, std::span<Low> head, Values more) {
  while (!more.empty()) {
    const size_t length = ascent_length(more);
    head = {head.data(), merge_into(op, head, more.first(length))};
    more = more.subspan(length);
  }
  return head.size();
}

}  // namespace

void Slot::add(Op op, Container container) {
  if (kind_ != Kind::Bitset && (kind_ == Kind::Runs || container.kind == Kind::Runs)) {
    const uint32_t own_bytes = kind_ == Kind::Runs ? 4 * ordered_ : 2 * size_;
    const uint32_t cheap_bytes = kMaxBytesToMerge + 2 * container.size();
    if (size_ == 0 || container.full() ||
        (own_bytes <= cheap_bytes && container.size() < kBitsetBytes / 8)) {
      assign(combine(op, settle(op), container, scratch));
      return;
    }
    if (op == Op::Or && size_ == kContainerSpan) return;
  }
  if (kind_ != Kind::Bitset && size_ + container.cardinality > capacity_) {
    make_room(op, container.cardinality);
  }

  if (kind_ == Kind::Bitset) {
    // Whoever counted will do so again, as a growing window does for each row.
    if (size_ != kUncounted && container.kind == Kind::Array) {
      const uint32_t common =
          kernels->count_in_bitset(container.values(), static_cast<Word*>(data_));
      size_ = result_count(op, size_, container.cardinality, common);
    } else {
      size_ = kUncounted;
    }
    apply(op, container, words());
    return;
  }
  if (container.kind == Kind::Runs) {
    write_values(container, scratch.values);
    container.data = scratch.values;
  }
  std::memcpy(values() + size_, container.data, container.cardinality * sizeof(Low));
  if (size_ == 0) ordered_ = container.cardinality;
  size_ += container.cardinality;
}

void Slot::make_room(Op op, uint32_t more) {
  // The next larger block than this is a bitset's size.
  constexpr uint32_t kMaxCapacity = kMaxArrayValues / 2;
  // Beside so many newcomers, which are distinct, repeats cannot waste much.
  constexpr uint32_t kMaxWaste = 8;
  if (kind_ == Kind::Array && size_ > kMaxWaste * more) {
    // Where weeding freed little, it is likely to again, and sits out a turn.
    const uint32_t before = size_;
    if (!skips_weeding_) weed(op);
    skips_weeding_ = !skips_weeding_ && size_ > before - before / 8;
  }

  // Free space in proportion to the contents spreads the cost of weeding.
  const uint32_t wanted = size_ + more + size_ / 4;
  if (wanted > kMaxCapacity) {
    become_bitset(op);
  } else if (kind_ == Kind::Runs) {
    write_values(settle(op), scratch.values);
    assign(Container::array({scratch.values, size_}));
  }
  if (kind_ == Kind::Array) reserve_values(wanted);
}

void Slot::reserve_values(uint32_t count) {
  if (count <= capacity_) return;
  const uint32_t capacity = std::bit_ceil(std::max(count, 16U));
  const size_t bytes = capacity * sizeof(Low);
  data_ = data_ ? host::reallocate(data_, capacity_ * sizeof(Low), bytes) : host::allocate(bytes);
  capacity_ = capacity;
}

// Resolves repeats, unless they are too few to be worth it.
void Slot::weed(Op op) {
  if (ordered_ == size_) return;
  if (size_ > kMaxToWeedUnsorted) {
    if (cardinality(op) < size_ - size_ / 8) settle(op);
    return;
  }
  if (is_ascending({values(), size_})) {
    ordered_ = size_;
    return;
  }
  kernels->apply_values(op, {values(), size_}, marks.words);
  auto* bytes = reinterpret_cast<uint8_t*>(marks.words);
  Low* kept = values();
  for (const uint32_t value : Values{values(), size_}) {
    *kept = value;
    kept += bytes[value / 8] >> (value % 8) & 1;
    bytes[value / 8] &= ~(1U << (value % 8));
  }
  size_ = kept - values();
  if (op == Op::Xor) ordered_ = 0;
}

void Slot::become_bitset(Op op) {
  auto* bitset = static_cast<uint64_t*>(std::memset(host::allocate(kBitsetBytes), 0, kBitsetBytes));
  apply(op, {data_, size_, ordered_, kind_}, bitset);
  release();
  kind_ = Kind::Bitset;
  data_ = bitset;
  size_ = kUncounted;
}

// `container` may be the slot's own view.
void Slot::assign(Container container) {
  if (container.data == data_) return;
  if (container.kind != kind_ ||
      container.size() != Container{data_, size_, ordered_, kind_}.size()) {
    release();
    kind_ = container.kind;
    if (container.empty()) return;
    if (kind_ == Kind::Array) {
      reserve_values(container.cardinality);
    } else {
      data_ = host::allocate(container.size());
    }
  }
  if (!container.empty()) std::memcpy(data_, container.data, container.size());
  size_ = container.cardinality;
  ordered_ = kind_ == Kind::Array ? container.cardinality : container.run_count;
}

Container Slot::settle(Op op) {
  if (size_ == kUncounted) size_ = kernels->count_bits(static_cast<Word*>(data_), kBitsetWords);
  if (kind_ != Kind::Array) return {data_, size_, ordered_, kind_};

  const Values tail{values() + ordered_, size_ - ordered_};
  if (tail.empty()) return Container::array({values(), size_});
  if (const uint32_t descents = kernels->count_descents(tail); descents == 0) {
    size_ = merge_into(op, {values(), ordered_}, tail);
  } else if (tail.size() <= kMaxToInsert) {
    size_ = insert_each(op, std::span{values(), size_}, ordered_);
  } else if ((descents + 1) * (size_ + kCostOfMerge) <= kCostOfBitset) {
    size_ = merge_each_ascent(op, {values(), ordered_}, tail);
  } else {
    kernels->apply_values(op, {values(), size_}, marks.words);
    size_ = kernels->list_bits(marks.bitset, scratch.values);
    std::memcpy(data_, scratch.values, size_ * sizeof(Low));
    std::memset(marks.words, 0, kBitsetBytes);
  }
  ordered_ = size_;
  return Container::array({values(), size_});
}

uint32_t Slot::cardinality(Op op) {
  if (kind_ != Kind::Array || size_ - ordered_ <= kMaxToInsert) return settle(op).cardinality;
  kernels->apply_values(op, {values(), size_}, marks.words);
  const uint32_t count = kernels->count_bits(marks.bitset, kBitsetWords);
  std::memset(marks.words, 0, kBitsetBytes);
  return count;
}

void Slot::release() {
  if (data_) host::release(data_);
  *this = Slot(key_);
}

}  // namespace rb
