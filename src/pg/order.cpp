// The btree and hash operator classes.
#include "core/order.h"

#include "core/hash.h"
#include "pg/call.h"
#include "pg/with_bitmap.h"

extern "C" {
#include <utils/sortsupport.h>
}

namespace rb::pg {

namespace {

int compare_datums(Datum left, Datum right, Width width) {
  return with_bitmap(left, width, [=](const Bitmap& a) {
    return with_bitmap(right, width, [&](const Bitmap& b) { return compare(a, b); });
  });
}

int compared(const Call& call) { return compare_datums(call.datum(0), call.datum(1), call.width); }

uint64_t hashed(const Call& call, uint64_t seed) {
  return with_bitmap(call.datum(0), call.width,
                     [=](const Bitmap& bitmap) { return hash(bitmap, seed); });
}

template <Width kWidth>
void prepare_sort(SortSupport sort) {
  sort->comparator = [](Datum left, Datum right, SortSupport) {
    return compare_datums(left, right, kWidth);
  };
  if (!sort->abbreviate) return;
  sort->abbrev_full_comparator = std::exchange(sort->comparator, compare_unsigned_datums);
  sort->abbrev_converter = [](Datum datum, SortSupport) -> Datum {
    return with_bitmap(datum, kWidth, abbreviate) >> (64 - 8 * sizeof(Datum));
  };
  // An abbreviation costs less than one full comparison, so giving up could save next to nothing.
  sort->abbrev_abort = [](int, SortSupport) { return false; };
}

}  // namespace

SQL_FUNCTION(rb_cmp, rb64_cmp) { return Int32GetDatum(compared(call)); }
SQL_FUNCTION(rb_lt, rb64_lt) { return BoolGetDatum(compared(call) < 0); }
SQL_FUNCTION(rb_le, rb64_le) { return BoolGetDatum(compared(call) <= 0); }
SQL_FUNCTION(rb_ge, rb64_ge) { return BoolGetDatum(compared(call) >= 0); }
SQL_FUNCTION(rb_gt, rb64_gt) { return BoolGetDatum(compared(call) > 0); }

SQL_FUNCTION(rb_sortsupport, rb64_sortsupport) {
  auto* sort = call.pointer<SortSupportData>(0);
  call.width == Width::Bits64 ? prepare_sort<Width::Bits64>(sort)
                              : prepare_sort<Width::Bits32>(sort);
  PG_RETURN_VOID();
}

SQL_FUNCTION(rb_hash, rb64_hash) { return UInt32GetDatum(static_cast<uint32>(hashed(call, 0))); }

SQL_FUNCTION(rb_hash_extended, rb64_hash_extended) {
  return UInt64GetDatum(hashed(call, call.bigint(1)));
}

}  // namespace rb::pg
