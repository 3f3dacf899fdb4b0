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
  auto* array = static_cast<ArrayType*>(std::memset(host::allocate(size), 0, kOverhead));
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

MemberList members_of_flat_array(const Source& source, Width width) {
  // With room for the length word, which the server's macros count.
  alignas(ArrayType) uint8_t head[ARR_OVERHEAD_NONULLS(MAXDIM)];
  source.copy(0, std::min(source.size(), sizeof head - VARHDRSZ), head + VARHDRSZ);
  auto* array = reinterpret_cast<ArrayType*>(head);
  const size_t count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
  const size_t offset = ARR_DATA_OFFSET(array) - VARHDRSZ;
  // A NULL takes no room.
  if (!source.holds(offset, count * (width == Width::Bits64 ? 8 : 4))) fail_null_element();
  return {width, source, offset, count};
}

// The server's own calls would first copy the array, which could not be cancelled.
MemberList members_of_array(Call& call) {
  if (!VARATT_IS_EXTERNAL_EXPANDED(call.pointer<varlena>(0))) {
    return members_of_flat_array(call.bytes(0), call.width);
  }
  const auto& array = *reinterpret_cast<ExpandedArrayHeader*>(DatumGetEOHP(call.datum(0)));
  if (array.fvalue) {
    return members_of_flat_array(
        Source(Operand::bytes_of(reinterpret_cast<varlena*>(array.fvalue))), call.width);
  }
  MemberList members(call.width);
  in_batches(array.nelems, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (array.dnulls && array.dnulls[i]) fail_null_element();
      members.add(call.to_member(array.dvalues[i]));
    }
  });
  return members;
}

}  // namespace

Datum to_array(const Bitmap& bitmap) {
  return with_member_type(bitmap.width, [&]<class T>(T) { return to_array_of<T>(bitmap); });
}

SQL_FUNCTION(rb_to_array, rb64_to_array) { return to_array(call.bitmap(0)); }

SQL_FUNCTION(rb_build, rb64_build) { return to_datum(members_of_array(call).build()); }

// Stands for rb_build(ARRAY[member]), errors included.
SQL_FUNCTION(rb_singleton, rb64_singleton) {
  if (call.is_null(0)) fail_null_element();
  return to_datum(singleton(call.member(0), call.width));
}

}  // namespace rb::pg
