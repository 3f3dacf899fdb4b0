// Operations on two bitmaps of the same width.
#pragma once

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

Blob combine(Op op, const Bitmap& left, const Bitmap& right);

// The cardinality of that result, without building it.
uint64_t count_combined(Op op, const Bitmap& left, const Bitmap& right);

bool intersects(const Bitmap& left, const Bitmap& right);
bool is_subset(const Bitmap& part, const Bitmap& whole);
bool equals(const Bitmap& left, const Bitmap& right);

// Intersection size over union size; NaN for two empty sets.
double jaccard_index(const Bitmap& left, const Bitmap& right);

}  // namespace rb
