// A uniform sample of a bitmap, in time that goes with the sample.
#pragma once

#include "core/bitmap.h"

namespace rb {

// `count` members, or all. Which ones depends on the members, `count` and `seed` alone.
Blob sample(const Bitmap& bitmap, uint64_t count, uint64_t seed);

}  // namespace rb
