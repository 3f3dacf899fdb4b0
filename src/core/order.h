// The order of bitmaps: that of their lists of members, as words are ordered by their letters.
// Indexes on disk depend on it, so it can never change.
#pragma once

#include "core/bitmap.h"

namespace rb {

// -1, 0 or 1. It reads no further than the first difference.
int compare(const Bitmap& left, const Bitmap& right);

// Where the abbreviations of two bitmaps differ, they are ordered as the bitmaps are.
uint64_t abbreviate(const Bitmap& bitmap);

}  // namespace rb
