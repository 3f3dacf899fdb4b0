#include "statistics/coverage.h"

#include <algorithm>
#include <cmath>

#include "core/lookup.h"

namespace rb {

double coverage(const Bitmap& set, std::span<const Member> sample, Guesses guesses) {
  // Where values are sparse, as hashes are, a set hits some only by being made from them. Where
  // they are dense either guess may hold, and their geometric mean is near both.
  constexpr double kSparse = 16;
  const auto [high, low] = guesses;
  const double guess =
      std::min(high > kSparse * low ? high : std::max(std::sqrt(high * low), low), 1.0);

  constexpr double kEnoughHits = 10;
  const auto samples = static_cast<double>(sample.size());
  if (guess * samples < 1) return guess;
  double hits = 0;
  for (const Member member : sample) hits += contains(set, member);
  return hits >= kEnoughHits ? hits / samples : std::min(guess, (hits + 3) / samples);
}

}  // namespace rb
