// The state of ClickHouse's AggregateFunction(groupBitmap, T).
//
// Small form: 00, a varint count of at most 32, and that many values as long as T, in any order.
// Large form: 01, a varint length, and portable bytes. Nothing in either form names T.
#pragma once

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

std::optional<TypedBitmap> read_clickhouse(Reader& in, IntegerType element);
Blob write_clickhouse(const Bitmap& bitmap, IntegerType element);

}  // namespace rb::formats
