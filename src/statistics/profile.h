// What is known of a column of bitmaps, and what share of them will pass a test.
#pragma once

#include <optional>
#include <span>

#include "core/bitmap.h"

namespace rb {

// A frequency is the share of the bitmaps that hold a member.
struct Profile {
  std::span<const Member> common;
  std::span<const float> frequencies;  // of `common`

  // The members that are not common: a sample, and how many of the other bitmaps hold one.
  std::span<const Member> others;
  double recurrence = 0;
  double one_bitmap = 0;  // as a share of them all

  Range extent = kEmptyRange;  // from the smallest member to the largest

  std::span<const float> sizes;  // evenly spaced quantiles of the cardinalities
  double mean_size = 0;

  // Of a member that is common, or outside the extent.
  std::optional<double> known_frequency(Member member) const;
  double other_frequency() const { return recurrence + one_bitmap; }

  // The recurrence to expect of any member that is drawn from the column.
  double typical_recurrence() const;

  // A coarser profile, for a set in which to look up each of the listed members would take long.
  Profile without_members() const;
};

// How the members of one set occur in the bitmaps of a column.
class Likeness {
 public:
  Likeness(const Profile& column, const Bitmap& set);

  // For a set of that size from another column.
  Likeness(const Profile& column, const Profile& other, double size);

  double share_of_supersets() const;
  double share_of_subsets() const;
  double share_of_intersecting() const;

 private:
  const Profile& column_;
  double size_;
  double coverage_ = 0;  // the chance that a member drawn from the column is in the set

  // Frequencies of common members.
  double product_inside_ = 1;
  double highest_inside_ = 0;
  double highest_outside_ = 0;

  // The set's other members.
  double others_ = 0;
  double other_frequency_ = 0;
};

}  // namespace rb
