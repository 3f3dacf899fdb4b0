// What the writers of foreign formats share.
#pragma once

#include <optional>

#include "core/intake.h"

namespace rb::formats {

// Unsigned LEB128.
inline void put_varint(Blob& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.put<uint8_t>(value | 0x80);
  out.put<uint8_t>(value);
}

// What `put_header(out, size)` writes, then the `size` portable bytes of the bitmap. These are
// validated and tidy, for other systems check little and stumble on a needless run cookie.
template <class PutHeader>
Blob frame(const Bitmap& bitmap, PutHeader put_header) {
  constexpr size_t kRoomForHeader = 16;
  const size_t size = bitmap.source.size();
  Blob out(std::min(size + kRoomForHeader, Blob::kMaxSize));
  put_header(out, size);
  bitmap.source.copy(0, size, out.extend(size));

  const Source copy(out.bytes().last(size));
  const Inspection found = inspect(copy, bitmap.width);
  if (found.problem) fail_damaged(found.problem);
  if (found.tidy && found.end == size) return out;

  const Blob tidy = tidy_copy(copy, bitmap.width);
  out.truncate(0);
  put_header(out, tidy.size());
  out.append(tidy.bytes());
  return out;
}

// The cardinality, if it is at most `limit`. Looks no further than it must.
inline std::optional<uint32_t> count_up_to(const Bitmap& bitmap, uint32_t limit) {
  uint32_t count = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    count += cursor.cardinality();
    if (count > limit) return {};
  }
  return count;
}

}  // namespace rb::formats
