// What Java's Roaring64NavigableMap.serialize() writes by default.
//
// A byte that says whether buckets are in signed order, then the portable 64-bit layout, but with
// a 32-bit bucket count, and with that count and each bucket's high half big-endian.
#pragma once

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

std::optional<TypedBitmap> read_java_map(Reader& in, IntegerType type);
Blob write_java_map(const Bitmap& bitmap, IntegerType type);

}  // namespace rb::formats
