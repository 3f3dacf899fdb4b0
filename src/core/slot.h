// What an accumulator has gathered under one key: a container that is cheap to add to.
#pragma once

#include "core/container.h"
#include "core/member.h"
#include "core/operation.h"

namespace rb {

// Values are appended unsorted, and weeded only when they fill their block, until there are enough
// for a bitset. `op` is Or or Xor, and the same in every call.
class Slot {
 public:
  explicit Slot(Key key) : key_(key) {}

  Key key() const { return key_; }

  // Prefetches the place that adding `value` will change.
  void prefetch(uint16_t value) const {
    const size_t end = std::min<uint32_t>(size_, capacity_) * sizeof(Low);
    rb::prefetch(static_cast<const char*>(data_) + (kind_ == Kind::Bitset ? value / 8 : end));
  }

  void add(Op op, uint16_t value) {
    if (kind_ == Kind::Bitset) {
      const uint64_t bit = uint64_t{1} << (value % 64);
      uint64_t& word = words()[value / 64];
      word = op == Op::Or ? word | bit : word ^ bit;
      size_ = kUncounted;
    } else if (size_ < capacity_) {
      values()[size_++] = value;
    } else {
      const Low only = value;
      add(op, Container::array({&only, 1}));
    }
  }

  void add(Op op, Container container);

  // The bitset, if the caller may as well change it directly.
  uint64_t* uncounted_bitset() const { return size_ == kUncounted ? words() : nullptr; }

  // Puts the contents in order. The view is not always the smallest form.
  Container settle(Op op);

  uint32_t cardinality(Op op);

  void release();

 private:
  static constexpr uint32_t kUncounted = UINT32_MAX;

  Low* values() const { return static_cast<Low*>(data_); }
  uint64_t* words() const { return static_cast<uint64_t*>(data_); }

  void assign(Container container);
  void reserve_values(uint32_t count);
  void make_room(Op op, uint32_t more);
  void weed(Op op);
  void become_bitset(Op op);

  Key key_ : 48;
  Kind kind_ : 8 = Kind::Array;
  bool skips_weeding_ = false;
  void* data_ = nullptr;
  uint32_t size_ = 0;      // values appended, or else the cardinality
  uint16_t capacity_ = 0;  // for values
  uint16_t ordered_ = 0;   // leading values that ascend, or else the number of runs
};

}  // namespace rb
