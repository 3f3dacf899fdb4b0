// Functions that return rows, one in each call, so that a LIMIT stops the work.
#pragma once

#include "pg/call.h"

extern "C" {
#include <access/htup_details.h>
#include <funcapi.h>
}

namespace rb::pg {

// The row type that the calling function's OUT arguments make. To look it up costs more than a
// small bitmap does, so the executor's is taken where there is one.
inline TupleDesc result_row_type(const Call& call) {
  const auto* rows = reinterpret_cast<const ReturnSetInfo*>(call.fcinfo->resultinfo);
  if (rows && rows->expectedDesc) return BlessTupleDesc(rows->expectedDesc);

  TupleDesc type = nullptr;
  if (get_call_result_type(call.fcinfo, nullptr, &type) != TYPEFUNC_COMPOSITE) {
    elog(ERROR, "return type must be a row type");
  }
  return BlessTupleDesc(type);
}

// No column is NULL.
template <size_t kColumns>
Datum make_row(TupleDesc type, std::array<Datum, kColumns> values) {
  std::array<bool, kColumns> nulls{};
  return HeapTupleGetDatum(heap_form_tuple(type, values.data(), nulls.data()));
}

// `Rows(call)` starts, and `rows.next()` gives an optional item; both run in memory that lasts
// through all the rows. `rows.row(call, item)` makes its Datum, in memory that lasts for one.
template <class Rows>
Datum next_row(Call& call) {
  FunctionCallInfo fcinfo = call.fcinfo;
  if (SRF_IS_FIRSTCALL()) {
    FuncCallContext* first = SRF_FIRSTCALL_INIT();
    first->user_fctx = in_context(first->multi_call_memory_ctx,
                                  [&] { return create<Rows>(CurrentMemoryContext, call); });
  }
  auto* calls = static_cast<FuncCallContext*>(fcinfo->flinfo->fn_extra);
  Rows& rows = *static_cast<Rows*>(calls->user_fctx);
  auto item = in_context(calls->multi_call_memory_ctx, [&] { return rows.next(); });
  if (!item) SRF_RETURN_DONE(calls);
  SRF_RETURN_NEXT(calls, rows.row(call, *item));
}

// The first argument, kept open through all the rows.
struct RowSource {
  explicit RowSource(const Call& call)
      : operand(call.datum(0), call.width, Operand::Lifetime::Own) {}

  Operand operand;
};

}  // namespace rb::pg
