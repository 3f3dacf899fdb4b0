// Members are taken to be independent, and a bitmap to be so many draws from the column's members.
#include "statistics/profile.h"

#include <algorithm>
#include <cmath>

#include "core/lookup.h"
#include "statistics/coverage.h"

namespace rb {

namespace {

// The two extremes have a neighbour on one side only, and stand for half as many bitmaps.
template <class Function>
double mean_over(std::span<const float> sizes, Function function) {
  double sum = 0;
  // Small bitmaps have few different sizes.
  for (auto first = sizes.begin(); first != sizes.end();) {
    const auto end =
        std::find_if(first + 1, sizes.end(), [&](float size) { return size != *first; });
    sum += static_cast<double>(end - first) * function(*first);
    first = end;
  }
  sum -= (function(sizes.front()) + function(sizes.back())) / 2.0;
  return sum / static_cast<double>(sizes.size() - 1);
}

double ratio(double part, double whole) { return whole > 0 ? std::min(part / whole, 1.0) : 0; }

// How many members of an average bitmap are not common ones.
double other_members(const Profile& column) {
  double count = column.mean_size;
  for (const float frequency : column.frequencies) count -= frequency;
  return std::max(count, 0.0);
}

}  // namespace

std::optional<double> Profile::known_frequency(Member member) const {
  const auto found = std::find(common.begin(), common.end(), member);
  if (found != common.end()) return frequencies[found - common.begin()];
  if (member < extent.first || member > extent.last) return 0;
  return {};
}

double Profile::typical_recurrence() const {
  double weighted = other_members(*this) * recurrence;
  for (const double frequency : frequencies) weighted += frequency * (frequency - one_bitmap);
  return ratio(weighted, mean_size);
}

Profile Profile::without_members() const {
  return {.recurrence = typical_recurrence(),
          .one_bitmap = one_bitmap,
          .extent = extent,
          .sizes = sizes,
          .mean_size = mean_size};
}

Likeness::Likeness(const Profile& column, const Bitmap& set)
    : column_(column),
      size_(static_cast<double>(cardinality(set))),
      others_(static_cast<double>(count_in_range(set, column.extent))),
      other_frequency_(column.other_frequency()) {
  if (others_ < size_) product_inside_ = 0;  // a member that no bitmap was seen to have

  double covered = 0;
  for (size_t i = 0; i < column.common.size(); ++i) {
    const double frequency = column.frequencies[i];
    if (contains(set, column.common[i])) {
      covered += frequency;
      product_inside_ *= frequency;
      highest_inside_ = std::max(highest_inside_, frequency);
      --others_;
    } else {
      highest_outside_ = std::max(highest_outside_, frequency);
    }
  }
  const double rest = other_members(column);
  const double room = static_cast<double>(column.extent.last - column.extent.first) + 1 -
                      static_cast<double>(column.common.size());
  covered += rest * (others_ >= room
                         ? 1
                         : coverage(set, column.others,
                                    {ratio(others_ * other_frequency_, rest), others_ / room}));
  coverage_ = ratio(covered, column.mean_size);
}

// Either column's recurrence implies how many members two bitmaps share. The one that has
// the wider choice of members implies fewer, and is right.
Likeness::Likeness(const Profile& column, const Profile& other, double size)
    : column_(column),
      size_(size),
      others_(size),
      other_frequency_(
          std::min(column.typical_recurrence(),
                   ratio(column.mean_size * other.typical_recurrence(), other.mean_size))) {
  coverage_ = ratio(size * other_frequency_, column.mean_size);
}

double Likeness::share_of_supersets() const {
  // A bitmap of twice the usual size is twice as likely to hold a rare member.
  const double usual = mean_over(column_.sizes, [](double size) { return size; });
  const double with_others = mean_over(column_.sizes, [&](double size) {
    return std::pow(ratio(other_frequency_ * size, usual), others_);
  });
  const double large_enough = mean_over(column_.sizes, [&](double size) { return size >= size_; });
  return std::min(product_inside_ * with_others, large_enough);
}

double Likeness::share_of_subsets() const {
  return std::min(1 - highest_outside_,
                  mean_over(column_.sizes, [&](double size) { return std::pow(coverage_, size); }));
}

double Likeness::share_of_intersecting() const {
  return std::max(highest_inside_, 1 - mean_over(column_.sizes, [&](double size) {
                                     return std::pow(1 - coverage_, size);
                                   }));
}

}  // namespace rb
