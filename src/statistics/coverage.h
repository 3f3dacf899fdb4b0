// What share of a column's values are members of a set.
#pragma once

#include <span>

#include "core/bitmap.h"

namespace rb {

// Two guesses at the share of a column's values that a set covers.
struct Guesses {
  double if_all_occur = 0;  // its members were taken from the column
  double if_anywhere = 0;   // they have nothing to do with it
};

// The best estimate from those, and from a sample of the column's values.
double coverage(const Bitmap& set, std::span<const Member> sample, Guesses guesses);

}  // namespace rb
