// A column's profile in pg_statistic, in the two slots that arrays use, so that pg_stats shows it.
//
//   MCELEM   values   the common members, in unsigned order
//            numbers  their frequencies, then `recurrence` and `one_bitmap`
//   DECHIST  values   the smallest and the largest member, then the sample of others
//            numbers  quantiles of the cardinalities, then their mean
#pragma once

#include "pg/compat.h"
#include "statistics/profile.h"

extern "C" {
#include <utils/selfuncs.h>
}

namespace rb::pg {

void store_profile(const Profile& profile, Width width, VacAttrStats& stats);

// What ANALYZE found out about an expression, if the user may see its values.
class Statistics {
 public:
  // `function` is the one that the expression is an argument of.
  Statistics(PlannerInfo* root, Node* expression, Oid function);
  Statistics(const Statistics&) = delete;

  bool exist() const { return visible_; }
  const RelOptInfo* table() const { return variable_.rel; }  // null for a constant
  double share_not_null() const;
  double distinct_values();

  // Of an expression that gives bitmaps.
  std::optional<Profile> profile(Width width) const;

  // Of an expression that gives integers: the share of rows in which it is a member of `set`.
  double share_in(const Bitmap& set);

  void close();

 private:
  // Copies of the parts of a slot, in the planner's memory. Empty if there is no such slot.
  std::span<const float> numbers(int kind) const;
  std::span<const Member> members(int kind, Width width) const;

  VariableStatData variable_;
  bool visible_;
};

}  // namespace rb::pg
