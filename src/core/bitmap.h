// A set of either width, as portable bytes that nothing has vouched for.
#pragma once

#include "core/blob.h"
#include "core/member.h"
#include "core/portable.h"

namespace rb {

// Where a bucket of a 64-bit bitmap begins. The format has no table of these.
struct BucketMark {
  BucketHigh high;
  uint32_t offset;
};

struct Bitmap {
  Bitmap(const Source& bytes, Width bits) : source(bytes), width(bits) {}
  Bitmap(Bytes bytes, Width bits) : source(bytes), width(bits) {}

  // Unless the bytes are in memory, only one cursor at a time may read them.
  Source source;
  Width width;

  bool verified = false;                // known to be sound, so that cursors need not check it
  std::span<const BucketMark> buckets;  // from prepare()
};

// Verifies a bitmap that will be read many times, and marks its buckets so that cursors can jump.
// Returns the memory that the marks take.
Buffer<BucketMark> prepare(Bitmap& bitmap);

}  // namespace rb
