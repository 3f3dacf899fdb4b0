// Between bitmaps and arrays of integer or bigint.
#pragma once

#include "pg/operand.h"

namespace rb::pg {

// In unsigned order. More members than an array can hold are an error.
Datum to_array(const Bitmap& bitmap);

}  // namespace rb::pg
