// Results from one bitmap and a range of members or positions, in time that goes with containers.
#pragma once

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

// Keeps (And), adds (Or), toggles (Xor) or removes (AndNot) the members of a range.
Blob combine(Op op, const Bitmap& bitmap, Range range);

struct Page {
  uint64_t limit;
  uint64_t offset;
  bool from_top;
};

// One page of the members that lie in `range`.
Blob select(const Bitmap& bitmap, Range range, Page page);

}  // namespace rb
