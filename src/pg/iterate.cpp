// A bitmap as rows, made one at a time, so that a LIMIT stops the work.
#include "core/listing.h"
#include "pg/call.h"

extern "C" {
#include <funcapi.h>
}

namespace rb::pg {

namespace {

struct Iteration {
  Iteration(Datum datum, Width width)
      : operand(datum, width, Operand::Lifetime::Own), listing(operand.bitmap()) {}

  Operand operand;
  Listing listing;
  Values rest;
};

}  // namespace

SQL_FUNCTION(rb_iterate, rb64_iterate) {
  FunctionCallInfo fcinfo = call.fcinfo;
  if (SRF_IS_FIRSTCALL()) {
    FuncCallContext* rows = SRF_FIRSTCALL_INIT();
    rows->user_fctx = in_context(rows->multi_call_memory_ctx, [&] {
      return create<Iteration>(CurrentMemoryContext, PG_GETARG_DATUM(0), call.width);
    });
  }
  auto* rows = static_cast<FuncCallContext*>(fcinfo->flinfo->fn_extra);
  Listing& listing = static_cast<Iteration*>(rows->user_fctx)->listing;
  Values& rest = static_cast<Iteration*>(rows->user_fctx)->rest;
  if (rest.empty()) {
    if (!in_context(rows->multi_call_memory_ctx, [&] { return listing.advance(); })) {
      SRF_RETURN_DONE(rows);
    }
    rest = listing.values();
  }
  const Member member = listing.base() + rest.front();
  rest = rest.subspan(1);
  SRF_RETURN_NEXT(rows, call.member_result(member));
}

}  // namespace rb::pg
