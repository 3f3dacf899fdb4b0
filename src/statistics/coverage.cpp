#include "statistics/coverage.h"

#include <algorithm>
#include <cmath>

#include "core/lookup.h"

namespace rb {

namespace {

// The share of the values that are at `place`, to judge by their density around it. A histogram
// would not do: ids that come in shards leave gaps that dwarf the shards.
double density_near(Member place, std::span<const Member> sample) {
  const auto distance = [=](Member other) {
    return std::max(place, other) - std::min(place, other);
  };
  Buffer<Member> sorted;
  std::ranges::copy(sample, sorted.extend(sample.size()));
  const std::span nearest = sorted.span().first(sample.size() / 8 + 1);
  std::ranges::nth_element(sorted, &nearest.back(), {}, distance);
  const auto [low, high] = std::ranges::minmax(nearest);
  const double span = static_cast<double>(std::max(high, place) - std::min(low, place)) + 1;
  sorted.release();
  return static_cast<double>(nearest.size()) / static_cast<double>(sample.size()) / span;
}

double best_guess(const Bitmap& set, std::span<const Member> sample, Guesses guesses) {
  const auto [high, low] = guesses;

  // Consecutive numbers were not picked from the column.
  constexpr uint64_t kShortestRange = 10;
  if (const uint64_t size = cardinality(set); size >= kShortestRange && !sample.empty()) {
    const Member first = *member_at(set, 0);
    if (*largest_member(set) - first == size - 1) {
      const double near = static_cast<double>(size) * density_near(first + size / 2, sample);
      return std::max(std::min(high, near), low);
    }
  }
  // Where values are sparse, as hashes are, a set hits some only by being made from them. Where
  // they are dense either guess may hold, and their geometric mean is near both.
  constexpr double kSparse = 16;
  return high > kSparse * low ? high : std::max(std::sqrt(high * low), low);
}

}  // namespace

double coverage(const Bitmap& set, std::span<const Member> sample, Guesses guesses) {
  const double guess = std::min(best_guess(set, sample, guesses), 1.0);

  constexpr double kEnoughHits = 10;
  const auto samples = static_cast<double>(sample.size());
  if (guess * samples < 1) return guess;
  double hits = 0;
  for (const Member member : sample) hits += contains(set, member);
  return hits >= kEnoughHits ? hits / samples : std::min(guess, (hits + 3) / samples);
}

}  // namespace rb
