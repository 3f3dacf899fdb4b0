// In how many bitmaps each member has been seen.
#pragma once

#include "core/bitmap.h"
#include "core/slot_table.h"

namespace rb {

// The counts are binary numbers, and digit i is the set of the members whose count has bit i. So
// adding a bitmap is a ripple of container operations, and runs stay runs. A member that reaches
// the last digit stays in it, which keeps the size apart from the number of rows.
//
// Its memory is the host's current memory, at whichever call needs more.
class Counts {
 public:
  // Counts are exact up to `ceiling`, which is at least 1.
  Counts(uint64_t ceiling, Width width);

  size_t digit_count() const { return last_digit_ + 1; }

  // Counts each member 2^`digit` times.
  void add(const Bitmap& bitmap, size_t digit = 0);

  // Counts each member once. Those of small containers wait for a batch, or for settle().
  void add_soon(const Bitmap& bitmap);
  void settle();

  // Undoes an add(), while no count has passed the ceiling.
  void remove(const Bitmap& bitmap);

  // These two leave out what waits, and allocate nothing that the counts keep.
  // `count` is from 1 to the ceiling.
  Blob digit(size_t digit) const;
  Blob at_least(uint64_t count) const;

 private:
  Op op_of(size_t digit) const { return digit == last_digit_ ? Op::Or : Op::Xor; }
  Container stored(size_t digit, Key key) const;
  Slot& slot_for(size_t digit, Key key);
  void ripple(Op carry_op, Key key, Container change, size_t first_digit);
  void add_repeats(std::span<const Member> members);

  template <class Compute>
  Blob build(size_t first_digit, size_t end_digit, Compute compute) const;

  Buffer<SlotTable> digits_;  // as far as any count has reached
  Buffer<Member> waiting_;
  uint32_t last_digit_;
  uint64_t bytes_added_ = 0;
  Width width_;
};

}  // namespace rb
