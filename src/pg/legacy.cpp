// The symbols by which the catalog of pg_roaringbitmap calls this library until the extension is
// updated, where ours has no use for them. They must never come to mean anything else.
//
// Its aggregates declare an `internal` state, in which they carry ours. Their serial form is a
// bitmap, so combining two states is one more step.
#include "pg/state.h"

// Defines `old32` and `old64` as other names for two entry points.
#define SQL_ALIAS(old32, old64, new32, new64)                        \
  extern "C" Datum new32(PG_FUNCTION_ARGS), new64(PG_FUNCTION_ARGS); \
  SQL_FUNCTION(old32, old64) { return forward(call, new32, new64); }

namespace rb::pg {

namespace {

// The old catalog has no strict support functions.
Datum forward(const Call& call, PGFunction narrow, PGFunction wide) {
  if (call.is_null(0) && call.fcinfo->nargs == 1) return call.null();
  return (call.width == Width::Bits64 ? wide : narrow)(call.fcinfo);
}

}  // namespace

SQL_ALIAS(rb_build_trans, rb64_build_trans, rb_build_step, rb64_build_step)
SQL_ALIAS(rb_or_trans, rb64_or_trans, rb_or_step, rb64_or_step)
SQL_ALIAS(rb_and_trans, rb64_and_trans, rb_and_step, rb64_and_step)
SQL_ALIAS(rb_xor_trans, rb64_xor_trans, rb_xor_step, rb64_xor_step)
SQL_ALIAS(rb_or_combine, rb64_or_combine, rb_or_step, rb64_or_step)
SQL_ALIAS(rb_and_combine, rb64_and_combine, rb_and_step, rb64_and_step)
SQL_ALIAS(rb_xor_combine, rb64_xor_combine, rb_xor_step, rb64_xor_step)
SQL_ALIAS(rb_cardinality_final, rb64_cardinality_final, rb_state_cardinality,
          rb64_state_cardinality)

// Also the final function, rb_final.
SQL_ALIAS(rb_serialize, rb64_serialize, rb_state_bitmap, rb64_state_bitmap)

SQL_FUNCTION(rb_deserialize, rb64_deserialize) {
  require_aggregate(call);
  return unchanged_state(call);
}

// Release 0.5 spells rb_exists so.
extern "C" Datum rb_exists(PG_FUNCTION_ARGS);
static Datum misspelt_exists(Call& call) { return rb_exists(call.fcinfo); }
SQL_ENTRY(rb_exsit, misspelt_exists, Width::Bits32)

}  // namespace rb::pg
