// The running union, symmetric difference or intersection of many inputs.
#pragma once

#include "core/member_list.h"
#include "core/slot_table.h"

namespace rb {

// An intersection is one whole bitmap, into which each input is merged. Or and Xor begin so too,
// for many groups have only a row or two, and then spread out: a key with few members keeps them in
// one loose list, at 2 to 8 bytes each, and a crowded key has a slot. Small groups and scattered
// ids thus never pay for a key.
//
// Its memory is the host's current memory, at whichever call needs more.
class Accumulator {
 public:
  Accumulator(Op op, Width width) : loose_(width), op_(op) {}

  Op op() const { return op_; }
  Width width() const { return loose_.width(); }

  // An intersection that has become empty stays so.
  bool is_decided() const { return decided_; }

  // Not for And.
  void add(Member member) {
    if (loose_.size() == loose_.capacity()) [[unlikely]] {
      make_room();
    }
    loose_.add(member);
  }

  bool add_if_room(Member member) {
    if (!loose_.has_room_for(member)) return false;
    loose_.add(member);
    return true;
  }

  // Prefetches the place where the next member goes.
  void prefetch() {
    loose_.visit([](auto& members) { rb::prefetch(members.end()); });
  }

  // These prefetch what a result reads first, and then what that points to.
  void prefetch_result() {
    loose_.visit([](auto& members) { rb::prefetch(members.data()); });
    if (whole_) rb::prefetch(whole_);
  }
  void prefetch_rest_of_result() const {
    if (whole_) rb::prefetch(whole_->data());
  }

  void add(const Bitmap& bitmap);

  // Does the work that adding put off. cardinality() and result() need that, and then allocate
  // nothing that the accumulator keeps. More may be added afterwards.
  void settle();
  uint64_t cardinality();
  Blob result();

  // The result, for the last time. Frees the accumulator.
  Blob finish() {
    settle();
    const Blob all = result();
    release();
    return all;
  }

  void release();

 private:
  Slot* slot_for(Key key) const { return table_ ? table_->find_next(key) : nullptr; }
  Slot& new_slot(Key key);
  void move_loose_to_slots();
  void give_slots_to_crowds();
  void make_room();

  bool is_spread() const { return table_ || loose_.size() > 0; }
  Bitmap whole() const;
  void merge(const Bitmap& bitmap);
  void spread(const Bitmap& bitmap);
  void spread(const ShortArrays& arrays);
  void spread(Key key, Container container);
  void spread_whole();
  void release_whole();

  MemberList loose_;
  SlotTable* table_ = nullptr;
  Blob* whole_ = nullptr;
  Op op_;
  uint8_t merges_left_ = 2;
  bool decided_ = false;
  bool settling_pays_ = true;
  bool has_new_slots_ = false;  // under whose keys settled members may still lie loose
};

}  // namespace rb
