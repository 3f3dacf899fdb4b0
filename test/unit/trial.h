// Every operation on stored bytes, each beside its meaning for plain sets. The unit tests and the
// fuzzer share these, for sound bitmaps and for damaged ones.
#pragma once

#include <optional>

#include "unit/sets.h"

namespace rb::test {

struct Trial {
  // Where the other arguments come from.
  Random& random;

  // Two bitmaps with a source each.
  const Bitmap& a;
  const Bitmap& b;

  // Their members. Without these, any answer will do, and so will the error for a damaged value.
  struct Sets {
    Set left;
    Set right;
  };
  std::optional<Sets> sets;
};

void try_algebra(const Trial& trial);
void try_lookups(const Trial& trial);
void try_ranges(const Trial& trial);
void try_transforms(const Trial& trial);
void try_aggregates(const Trial& trial);
void try_statistics(const Trial& trial);
void try_toolkit(const Trial& trial);
void try_output(const Trial& trial);

// For bytes that may be damaged. If both bitmaps list their members without an error, every other
// answer must agree with those lists.
void try_everything(Random& random, const Bitmap& a, const Bitmap& b);

}  // namespace rb::test
