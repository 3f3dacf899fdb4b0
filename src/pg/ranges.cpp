// Functions of a range of members, and shifts.
#include "core/ranges.h"

#include "core/lookup.h"
#include "core/transform.h"
#include "pg/call.h"

namespace rb::pg {

namespace {

// Arguments `number` and the next are range_start and range_end, which is excluded.
Range range_argument(const Call& call, int number) {
  const int64_t start = call.bigint(number);
  const int64_t end = call.bigint(number + 1);
  // At 64 bits both are unsigned, and an end of 0 stands for 2^64.
  if (call.width == Width::Bits64)
    return {static_cast<Member>(start), static_cast<Member>(end) - 1};
  if (end <= 0) return kEmptyRange;
  return {static_cast<Member>(std::max<int64_t>(start, 0)), std::min<Member>(end - 1, UINT32_MAX)};
}

Datum with_range(Call& call, Op op) {
  return to_datum(combine(op, call.bitmap(0), range_argument(call, 1)));
}

uint64_t at_least_zero(int64_t number) { return std::max<int64_t>(number, 0); }

}  // namespace

SQL_FUNCTION(rb_range, rb64_range) { return with_range(call, Op::And); }
SQL_FUNCTION(rb_fill, rb64_fill) { return with_range(call, Op::Or); }
SQL_FUNCTION(rb_flip, rb64_flip) { return with_range(call, Op::Xor); }
SQL_FUNCTION(rb_clear, rb64_clear) { return with_range(call, Op::AndNot); }

SQL_FUNCTION(rb_range_cardinality, rb64_range_cardinality) {
  return to_datum(count_in_range(call.bitmap(0), range_argument(call, 1)));
}

SQL_FUNCTION(rb_select, rb64_select) {
  const Page page{.limit = at_least_zero(call.bigint(1)),
                  .offset = at_least_zero(call.bigint(2)),
                  .from_top = DatumGetBool(call.datum(3))};
  return to_datum(select(call.bitmap(0), range_argument(call, 4), page));
}

SQL_FUNCTION(rb_shiftright, rb64_shiftright) {
  return to_datum(shift(call.bitmap(0), call.bigint(1)));
}

SQL_FUNCTION(rb_shiftleft, rb64_shiftleft) {
  return to_datum(shift(call.bitmap(0), -Distance{call.bigint(1)}));
}

}  // namespace rb::pg
