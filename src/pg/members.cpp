// Functions of one bitmap and, at most, one member.
#include "core/lookup.h"
#include "core/ranges.h"
#include "core/writer.h"
#include "pg/variable.h"

namespace rb::pg {

namespace {

// The bitmap is argument `number`, and the member the other one.
Datum with_member(Call& call, Op op, int number) {
  const Member member = call.member(1 - number);
  if (variable::weight(call, number) > 0) [[unlikely]] {
    return variable::edit(call, number, op, {singleton(member, call.width).bytes(), call.width});
  }
  return to_datum(combine(op, call.bitmap(number), Range{member, member}));
}

}  // namespace

SQL_FUNCTION(rb_add, rb64_add) { return with_member(call, Op::Or, 0); }
SQL_FUNCTION(rb_add_reversed, rb64_add_reversed) { return with_member(call, Op::Or, 1); }
SQL_FUNCTION(rb_remove, rb64_remove) { return with_member(call, Op::AndNot, 0); }

// rb_contains(bitmap, member)
SQL_FUNCTION(rb_exists, rb64_exists) {
  return BoolGetDatum(contains(call.bitmap(0), call.member(1)));
}

// rb_containedby(member, bitmap)
SQL_FUNCTION(rb_exists_reversed, rb64_exists_reversed) {
  return BoolGetDatum(contains(call.bitmap(1), call.member(0)));
}

SQL_FUNCTION(rb_cardinality, rb64_cardinality) { return to_datum(cardinality(call.bitmap(0))); }
SQL_FUNCTION(rb_is_empty, rb64_is_empty) { return BoolGetDatum(is_empty(call.bitmap(0))); }
SQL_FUNCTION(rb_min, rb64_min) { return call.member_result(member_at(call.bitmap(0), 0)); }
SQL_FUNCTION(rb_max, rb64_max) { return call.member_result(largest_member(call.bitmap(0))); }

SQL_FUNCTION(rb_rank, rb64_rank) {
  return to_datum(count_in_range(call.bitmap(0), {0, call.member(1)}));
}

SQL_FUNCTION(rb_index, rb64_index) {
  const std::optional<uint64_t> index = index_of(call.bitmap(0), call.member(1));
  return index ? to_datum(*index) : Int64GetDatum(-1);
}

}  // namespace rb::pg
