// The state of ClickHouse's AggregateFunction(groupBitmap, T).
//
// Small form: 00, a varint count of at most 32, and that many values as long as T, in any order.
// Large form: 01, a varint length, and portable bytes. Nothing in either form names T.
#pragma once

#include "formats/integer_type.h"

namespace rb::formats {

// Any letter case will do. An unknown name is an error.
IntegerType clickhouse_element_type(const char* name);

Blob write_clickhouse(const Bitmap& bitmap, IntegerType element);

}  // namespace rb::formats
