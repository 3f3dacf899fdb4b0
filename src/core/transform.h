// Results that rework every container of one bitmap.
#pragma once

#include "core/arithmetic.h"
#include "core/bitmap.h"

namespace rb {

// Wide enough to negate any bigint.
using Distance = Int128;

// Adds `distance` to each member. Members pushed past either end vanish.
Blob shift(const Bitmap& bitmap, Distance distance);

// The same containers, without any tail or empty bucket.
Blob copy_of(const Bitmap& bitmap);

// Every container in its smallest form, so that equal sets give equal bytes.
Blob optimize(const Bitmap& bitmap);

// The same signed values at the other width. One that does not fit is an error.
Blob change_width(const Bitmap& bitmap, Width width);

}  // namespace rb
