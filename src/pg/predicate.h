// A call of @>, <@, && or one of their functions, as the planner meets it.
#pragma once

#include "core/member.h"
#include "pg/server.h"

extern "C" {
#include <nodes/pathnodes.h>
#include <nodes/supportnodes.h>
}

namespace rb::pg {

struct Predicate {
  enum class Test : uint8_t { HasMember, Contains, Intersects };

  Test test;
  Width width;
  Oid function;
  Node* whole;  // a bitmap
  Node* part;   // a member or a bitmap
};

// Its share of the rows, or of the pairs of rows.
double estimate(PlannerInfo* root, const Predicate& predicate);

// What the request's index can search for in its place, or NIL.
List* index_conditions(SupportRequestIndexCondition& request, const Predicate& predicate);

// Nothing if the function is not one of those, at that width.
std::optional<Predicate> recognize(Oid function, const List* arguments, Width width);

}  // namespace rb::pg
