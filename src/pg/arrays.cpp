#include "pg/arrays.h"

#include "core/listing.h"
#include "core/lookup.h"
#include "core/member_list.h"
#include "pg/call.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/array.h>
}

namespace rb::pg {

namespace {

template <class T>
Datum to_array_of(const Bitmap& bitmap) {
  constexpr Oid kType = sizeof(T) == 8 ? INT8OID : INT4OID;
  constexpr size_t kOverhead = ARR_OVERHEAD_NONULLS(1);
  constexpr uint64 kMaxCount =
      std::min(MaxAllocSize / sizeof(Datum), (MaxAllocSize - kOverhead) / sizeof(T));

  const uint64 count = cardinality(bitmap);
  if (count == 0) return PointerGetDatum(construct_empty_array(kType));
  if (count > kMaxCount) {
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("array size exceeds the maximum allowed (" UINT64_FORMAT ")", kMaxCount),
            errdetail("The bitmap has " UINT64_FORMAT " members.", count),
            errhint("Use %s_iterate, or take pages with %s_select.", prefix(bitmap.width),
                    prefix(bitmap.width)));
  }
  const size_t size = kOverhead + count * sizeof(T);
  auto* array = static_cast<ArrayType*>(std::memset(palloc(size), 0, kOverhead));
  SET_VARSIZE(array, size);
  array->ndim = 1;
  array->elemtype = kType;
  ARR_DIMS(array)[0] = static_cast<int>(count);
  ARR_LBOUND(array)[0] = 1;
  list_members(bitmap, reinterpret_cast<Unaligned<T>*>(ARR_DATA_PTR(array)));
  return PointerGetDatum(array);
}

[[noreturn]] void fail_null_element() {
  ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("array must not contain nulls"),
          errhint("Drop them with array_remove(array, NULL)."));
}

}  // namespace

Datum to_array(const Bitmap& bitmap) {
  return with_member_type(bitmap.width, [&]<class T>(T) { return to_array_of<T>(bitmap); });
}

SQL_FUNCTION(rb_to_array, rb64_to_array) { return to_array(call.bitmap(0)); }

SQL_FUNCTION(rb_build, rb64_build) {
  ArrayType* array = DatumGetArrayTypeP(call.datum(0));
  if (ARR_HASNULL(array) && array_contains_nulls(array)) fail_null_element();
  const size_t count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
  const size_t size = count * (call.width == Width::Bits64 ? sizeof(int64) : sizeof(int32));
  MemberList list(call.width, {reinterpret_cast<uint8_t*>(ARR_DATA_PTR(array)), size});
  return to_datum(list.build());
}

// Stands for rb_build(ARRAY[member]), errors included.
SQL_FUNCTION(rb_singleton, rb64_singleton) {
  if (call.is_null(0)) fail_null_element();
  return to_datum(singleton(call.member(0), call.width));
}

}  // namespace rb::pg
