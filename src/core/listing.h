// The members of a bitmap in ascending order, a container at a time.
#pragma once

#include "core/conversion.h"
#include "core/cursor.h"

namespace rb {

class Listing {
 public:
  explicit Listing(const Bitmap& bitmap) : cursor_(bitmap) {}

  // Moves to the first container, or the next. False at the end.
  bool advance() {
    if (!values_.empty()) cursor_.next();
    if (cursor_.done()) {
      values_ = {};
      room_.release();
      return false;
    }
    if (cursor_.cardinality() > 256) host::check_interrupts();
    values_ = list_values(cursor_.container(), room_);
    return true;
  }

  // Each member is base() plus one of values().
  Member base() const { return member_of(cursor_.key(), 0); }
  Values values() const { return values_; }

 private:
  Cursor cursor_;
  Values values_;
  Buffer<Low> room_;
};

// Writes the members, cut to the type `T`, to an array of cardinality(bitmap) elements.
template <class T>
void list_members(const Bitmap& bitmap, Unaligned<T>* out) {
  for (Listing listing(bitmap); listing.advance();) {
    const auto base = static_cast<T>(listing.base());
    for (const uint16_t value : listing.values()) (out++)->value = base + value;
  }
}

}  // namespace rb
