// Queries name a segment by its key, and segments differ in size by orders of magnitude. So the
// planner looks at the row, as it looks at the ends of an index.
#pragma once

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

// The value of a column in the one row that conditions `key = constant` leave. Null unless that row
// is quick to find, and the user may read all of its table.
const Const* value_in_chosen_row(Origin origin);

}  // namespace rb::pg
