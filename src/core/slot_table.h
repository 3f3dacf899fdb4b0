// Slots by key. Keys come in any order, and at 64 bits there may be millions.
#pragma once

#include <algorithm>

#include "core/arithmetic.h"
#include "core/blob.h"
#include "core/slot.h"

namespace rb {

class SlotTable {
 public:
  std::span<Slot> slots() const { return slots_.span(); }

  Slot* find(Key key) const {
    for (size_t place = home_of(key); index_[place] != 0; place = after(place)) {
      Slot& slot = slots_[index_[place] - 1];
      if (slot.key() == key) return &slot;
    }
    return nullptr;
  }

  // For keys that ascend. Slots were mostly made in that order, and a large index is out of cache.
  Slot* find_next(Key key) const {
    if (slots_.empty()) return nullptr;
    if (next_ < slots_.size() && slots_[next_].key() == key) return &slots_[next_++];
    prefetch(&index_[home_of(key + 16)]);
    Slot* slot = find(key);
    if (slot) next_ = slot - slots_.data() + 1;
    return slot;
  }

  // The key must be new. Earlier slots may move.
  Slot& insert(Key key) {
    Blob::require_fit(slots_.size() * kLeastBytesForKey);
    slots_.push(Slot(key));
    if (2 * slots_.size() > index_.size()) {
      reindex();
    } else {
      link(slots_.size() - 1);
    }
    return slots_.back();
  }

  void release() {
    in_batches(slots_.size(), [&](size_t begin, size_t end) {
      for (size_t number = begin; number < end; ++number) slots_[number].release();
    });
    slots_.release();
    index_.release();
  }

 private:
  // In a result: its descriptor, its offset and one member.
  static constexpr size_t kLeastBytesForKey = 10;

  size_t home_of(Key key) const { return key * kGoldenStep >> shift_; }
  size_t after(size_t place) const { return (place + 1) & (index_.size() - 1); }

  void link(size_t number) {
    size_t place = home_of(slots_[number].key());
    while (index_[place] != 0) place = after(place);
    index_[place] = number + 1;
  }

  void reindex() {
    index_.resize(std::max<size_t>(4, 2 * index_.size()));
    shift_ = 64 - std::countr_zero(index_.size());
    in_batches(index_.size(),
               [&](size_t begin, size_t end) { std::fill_n(&index_[begin], end - begin, 0); });
    in_batches(slots_.size(), [&](size_t begin, size_t end) {
      for (size_t number = begin; number < end; ++number) link(number);
    });
  }

  Buffer<Slot> slots_;
  Buffer<uint32_t> index_;  // open addressing; a slot's number from 1, or 0 where free
  int shift_ = 0;
  mutable uint32_t next_ = 0;
};

}  // namespace rb
