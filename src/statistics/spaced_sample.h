// Evenly spaced members of a bitmap, from no more containers than hold them.
#pragma once

#include "core/cursor.h"

namespace rb {

// `count` evenly spaced places among the `length` from `first` on. Places count members from 0.
struct Sample {
  uint64_t first;
  uint64_t length;
  uint32_t count;      // neither above `length` nor above 65536
  uint64_t phase = 0;  // below `length`; at random, it gives every place the same chance

  uint64_t place(uint32_t index) const { return first + (index * length + phase) / count; }
};

template <class Visit>
void visit_sample(const Bitmap& bitmap, Sample sample, Visit visit) {
  uint64_t passed = 0;
  uint32_t taken = 0;
  for (Cursor cursor(bitmap); taken < sample.count; cursor.next()) {
    const uint64_t end = passed + cursor.cardinality();
    if (sample.place(taken) < end) {
      const Container container = cursor.container();
      for (; taken < sample.count && sample.place(taken) < end; ++taken) {
        visit(member_of(cursor.key(), value_at(container, sample.place(taken) - passed)));
      }
    }
    passed = end;
  }
}

}  // namespace rb
