// The BITMAP type of Apache Doris and of StarRocks: a type code, then a payload. Members are
// unsigned, and each value takes the narrower code if its members allow.
#pragma once

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

// The result is of UInt32 or of UInt64, as the code says.
std::optional<TypedBitmap> read_doris(Reader& in, IntegerType);

// Uses only the codes that every version of both systems reads.
Blob write_doris(const Bitmap& bitmap, IntegerType type);

}  // namespace rb::formats
