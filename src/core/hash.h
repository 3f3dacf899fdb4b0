// The hash of a bitmap's members, as docs/indexes.md defines it. Hash indexes and partitions on
// disk depend on it, so it can never change.
#pragma once

#include "core/bitmap.h"

namespace rb {

uint64_t hash(const Bitmap& bitmap, uint64_t seed);

}  // namespace rb
