// Samples of a bitmap, and the ways to divide it into rows of smaller ones.
#include "pg/rows.h"
#include "toolkit/random_sample.h"
#include "toolkit/shards.h"
#include "toolkit/split.h"
#include "toolkit/venn.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/arrayaccess.h>
#include <utils/typcache.h>
}

namespace rb::pg {

namespace {

uint64_t at_least(int64 least, const char* name, int64 value) {
  if (value < least) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("%s must be at least " INT64_FORMAT ", not " INT64_FORMAT, name, least, value));
  }
  return value;
}

// Rows of a label and a bitmap.
class LabelledRows {
 protected:
  explicit LabelledRows(const Call& call) : type_(result_row_type(call)) {}

  // Frees `members`.
  Datum labelled(Datum label, Blob members) const {
    constexpr size_t kRowOverhead = 64;
    Blob::require_fit(members.size() + kRowOverhead);
    const Datum row = members.size() <= kMaxToCopyAtOnce
                          ? make_row<2>(type_, {label, to_datum(members)})
                          : large_row(label, members);
    members.release();
    return row;
  }

 private:
  static constexpr size_t kMaxToCopyAtOnce = size_t{1} << 20;

  // The server's copy could not be cancelled, so it makes the row of only the bitmap's first bytes.
  Datum large_row(Datum label, Blob members) const {
    constexpr size_t kStub = 256;  // too long for a short length word
    SET_VARSIZE(members.block(), kStub);
    const char* stub =
        DatumGetPointer(make_row<2>(type_, {label, PointerGetDatum(members.block())}));
    const size_t head = VARSIZE(stub) - kStub;
    const size_t size = VARSIZE(DatumGetPointer(to_datum(members)));
    auto* row = static_cast<uint8_t*>(std::memcpy(host::allocate(head + size), stub, head));
    move_bytes(row + head, members.block(), size);
    SET_VARSIZE(row, head + size);
    return PointerGetDatum(row);
  }

  TupleDesc type_;
};

class PartRows : LabelledRows, RowSource {
 public:
  explicit PartRows(const Call& call)
      : LabelledRows(call),
        RowSource(call),
        parts_(split(operand.bitmap(), part_count(call), call.bigint(2))) {}

  std::optional<Blob> next() {
    if (returned_ == parts_.size()) return {};
    return parts_.finish(returned_++);
  }

  Datum row(const Call& /*call*/, Blob members) const {
    return labelled(UInt32GetDatum(returned_ - 1), members);
  }

 private:
  static uint32_t part_count(const Call& call) {
    const uint64_t count = at_least(1, "parts", DatumGetInt32(call.datum(1)));
    if (count > kMaxParts) {
      ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
              errmsg("number of parts exceeds the maximum allowed (%u)", kMaxParts));
    }
    return count;
  }

  Groups parts_;
  uint32_t returned_ = 0;
};

struct ShardRows : LabelledRows, RowSource, Shards {
  explicit ShardRows(const Call& call)
      : LabelledRows(call),
        RowSource(call),
        Shards(operand.bitmap(), at_least(1, "width", call.bigint(1))) {}

  Datum row(const Call& /*call*/, const Shard& shard) const {
    return labelled(to_datum(shard.number), shard.members);
  }
};

// A NULL element is an empty set, so that the others keep their numbers.
std::span<const Bitmap> elements(const Call& call) {
  AnyArrayType* array = DatumGetAnyArrayP(call.datum(0));
  const int count = ArrayGetNItems(AARR_NDIM(array), AARR_DIMS(array));
  Groups::require_fit(count * sizeof(Bitmap));
  const Blob empty = Writer(call.width).finish();
  Buffer<Bitmap> bitmaps;
  bitmaps.reserve(count);
  array_iter each;
  array_iter_setup(&each, array);
  const char alignment = lookup_type_cache(AARR_ELEMTYPE(array), 0)->typalign;
  for (int i = 0; i < count; ++i) {
    CHECK_FOR_INTERRUPTS();
    bool is_null = false;
    const Datum element = array_iter_next(&each, &is_null, i, -1, false, alignment);
    bitmaps.push({is_null ? empty.bytes() : Operand::bytes_of(PG_DETOAST_DATUM_PACKED(element)),
                  call.width});
  }
  return bitmaps.span();
}

struct RegionRows : LabelledRows, Venn {
  explicit RegionRows(const Call& call) : LabelledRows(call), Venn(elements(call), call.width) {}

  Datum row(const Call& /*call*/, const Region& region) const {
    auto* numbers = static_cast<Datum*>(palloc(region.sources.size() * sizeof(Datum)));
    std::ranges::transform(region.sources, numbers, [](uint32_t n) { return UInt32GetDatum(n); });
    const ArrayType* sources = construct_array(numbers, static_cast<int>(region.sources.size()),
                                               INT4OID, sizeof(int32), true, TYPALIGN_INT);
    return labelled(PointerGetDatum(sources), region.members);
  }
};

}  // namespace

SQL_FUNCTION(rb_sample, rb64_sample) {
  return to_datum(sample(call.bitmap(0), at_least(0, "count", call.bigint(1)), call.bigint(2)));
}

SQL_FUNCTION(rb_split, rb64_split) { return next_row<PartRows>(call); }
SQL_FUNCTION(rb_shards, rb64_shards) { return next_row<ShardRows>(call); }

SQL_FUNCTION(rb_group_elements_by_source, rb64_group_elements_by_source) {
  return next_row<RegionRows>(call);
}

}  // namespace rb::pg
