// A bitmap divided at random, as for an A/B test.
#pragma once

#include "toolkit/groups.h"

namespace rb {

constexpr uint32_t kMaxParts = 65536;

// A member's group depends on its signed value, `parts` and `seed` alone. `parts` is from 1 to
// kMaxParts.
Groups split(const Bitmap& bitmap, uint32_t parts, uint64_t seed);

}  // namespace rb
