// Keeps TOASTed bitmaps that a statement reads again and again, as joins and subqueries do.
//
// The key is the TOAST pointer: a value on disk never changes, for an update writes a new one.
// Its id can go to another value once it is gone, though, if OIDs have wrapped around.
#pragma once

#include "core/bitmap.h"
#include "pg/server.h"

namespace rb::pg::cache {

void install();

// Counts a use of the on-disk pointer `value`. Gives the bitmap if it is kept, or has just earned
// its place. That lasts at least until the current memory context is reset.
const Bitmap* use(varlena* value, Width width);

// Records what reading the value without the cache has cost, in bytes.
void charge(varlena* value, Width width, size_t cost);

}  // namespace rb::pg::cache
