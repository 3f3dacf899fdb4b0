// Queries name a segment by its key, and segments differ by orders of magnitude in size and in what
// they hold. So the planner looks at rows, as it looks at the ends of an index, where they are
// quick to find and the user may read all of their table.
#pragma once

#include <span>

#include "pg/compat.h"

extern "C" {
#include <nodes/pathnodes.h>
}

namespace rb::pg {

// An expression, and the level of the query that it belongs to.
struct Origin {
  PlannerInfo* root;
  Node* expression;
};

// The column that a scalar subquery gives, or else the expression itself.
Origin origin_of(PlannerInfo* root, Node* expression);

// The value of a column in the one row that conditions `key = constant` leave, or else null.
const Const* value_in_chosen_row(Origin origin);

// Its values in up to `count` rows, if the table is small, is no partition, and has no condition
// but the call that `origin` is an argument of.
std::span<const Const*> values_in_spaced_rows(Origin origin, size_t count);

}  // namespace rb::pg
