// Operations and predicates on two bitmaps.
#include "core/algebra.h"

#include "pg/variable.h"

namespace rb::pg {

namespace {

Datum combined(Call& call, Op op) {
  const size_t left = keeps_left(op) ? variable::weight(call, 0) : 0;
  const size_t right = keeps_right(op) ? variable::weight(call, 1) : 0;
  if (left + right > 0) [[unlikely]] {
    const int edited = left >= right ? 0 : 1;
    return variable::edit(call, edited, op, call.bitmap(1 - edited));
  }
  return to_datum(combine(op, call.bitmap(0), call.bitmap(1)));
}

Datum counted(Call& call, Op op) {
  return to_datum(count_combined(op, call.bitmap(0), call.bitmap(1)));
}

}  // namespace

SQL_FUNCTION(rb_and, rb64_and) { return combined(call, Op::And); }
SQL_FUNCTION(rb_or, rb64_or) { return combined(call, Op::Or); }
SQL_FUNCTION(rb_xor, rb64_xor) { return combined(call, Op::Xor); }
SQL_FUNCTION(rb_andnot, rb64_andnot) { return combined(call, Op::AndNot); }

SQL_FUNCTION(rb_and_cardinality, rb64_and_cardinality) { return counted(call, Op::And); }
SQL_FUNCTION(rb_or_cardinality, rb64_or_cardinality) { return counted(call, Op::Or); }
SQL_FUNCTION(rb_xor_cardinality, rb64_xor_cardinality) { return counted(call, Op::Xor); }
SQL_FUNCTION(rb_andnot_cardinality, rb64_andnot_cardinality) { return counted(call, Op::AndNot); }

SQL_FUNCTION(rb_contains, rb64_contains) {
  return BoolGetDatum(is_subset(call.bitmap(1), call.bitmap(0)));
}

SQL_FUNCTION(rb_containedby, rb64_containedby) {
  return BoolGetDatum(is_subset(call.bitmap(0), call.bitmap(1)));
}

SQL_FUNCTION(rb_intersect, rb64_intersect) {
  return BoolGetDatum(intersects(call.bitmap(0), call.bitmap(1)));
}

SQL_FUNCTION(rb_equals, rb64_equals) {
  return BoolGetDatum(equals(call.bitmap(0), call.bitmap(1)));
}

SQL_FUNCTION(rb_not_equals, rb64_not_equals) {
  return BoolGetDatum(!equals(call.bitmap(0), call.bitmap(1)));
}

SQL_FUNCTION(rb_jaccard_dist, rb64_jaccard_dist) {
  return Float8GetDatum(jaccard_index(call.bitmap(0), call.bitmap(1)));
}

}  // namespace rb::pg
