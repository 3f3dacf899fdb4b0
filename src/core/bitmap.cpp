#include "core/bitmap.h"

#include "core/cursor.h"
#include "core/intake.h"

namespace rb {

Buffer<BucketMark> prepare(Bitmap& bitmap) {
  Buffer<BucketMark> marks;
  // One that is damaged or untidy is left to the cursors, which tell the two apart.
  if (!inspect(bitmap.source, bitmap.width).tidy) return marks;
  bitmap.verified = true;
  if (bitmap.width == Width::Bits32) return marks;

  for (Cursor cursor(bitmap); !cursor.done(); cursor.next_bucket()) {
    marks.push({static_cast<BucketHigh>(cursor.key() >> 16),
                static_cast<uint32_t>(cursor.bucket_start_ - sizeof(BucketHigh))});
  }
  bitmap.buckets = marks.span();
  return marks;
}

}  // namespace rb
