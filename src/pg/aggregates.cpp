// The support functions of rb_build_agg, rb_or_agg, rb_and_agg, rb_xor_agg and their counts.
//
// The flat form of their state is the portable bytes of the set so far, so one step function adds
// either a row or another state.
#include "core/accumulator.h"
#include "core/lookup.h"
#include "core/transform.h"
#include "pg/state.h"

namespace rb::pg {

namespace {

struct Sum : Accumulator {
  using Accumulator::Accumulator;

  Blob flatten() {
    settle();
    return result();
  }
};

using SumState = State<Sum>;

[[gnu::noinline]] SumState* begin_state(Call& call, Op op) {
  MemoryContext context = state_context(call);
  if (!call.is_null(0) && SumState::writable_from(call.fcinfo->args[0].value)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("aggregate state belongs to another operation"));
  }
  auto* state = create<SumState>(context, context, op, call.width);
  if (!call.is_null(0)) {
    const Bitmap& so_far = call.bitmap(0);
    state->change([&](Sum& sum) { sum.add(so_far); });
  }
  return state;
}

// `input()` gives what to add. It is called in the row's memory context, and not for a NULL.
template <class Input>
Datum step(Call& call, Op op, Input input) {
  const NullableDatum before = call.fcinfo->args[0];
  if (call.is_null(1)) return before.isnull ? call.null() : before.value;

  SumState* state = before.isnull ? nullptr : SumState::writable_from(before.value);
  if (!state || state->content().op() != op) [[unlikely]] {
    state = begin_state(call, op);
  }
  const auto& addition = input();
  state->change([&](Sum& sum) { sum.add(addition); });
  return state->datum();
}

Datum add_bitmap(Call& call, Op op) {
  return step(call, op, [&]() -> const Bitmap& { return call.bitmap(1); });
}

// Null if the state is flat. Settling leaves the set as it is, so a read-only state allows it.
Sum* settled_sum(const Call& call) {
  SumState* state = SumState::from(call.fcinfo->args[0].value);
  if (!state) return nullptr;
  state->change([](Sum& sum) { sum.settle(); });
  return &state->content();
}

}  // namespace

SQL_FUNCTION(rb_build_step, rb64_build_step) {
  return step(call, Op::Or, [&] { return call.member(1); });
}

SQL_FUNCTION(rb_or_step, rb64_or_step) { return add_bitmap(call, Op::Or); }
SQL_FUNCTION(rb_and_step, rb64_and_step) { return add_bitmap(call, Op::And); }
SQL_FUNCTION(rb_xor_step, rb64_xor_step) { return add_bitmap(call, Op::Xor); }

SQL_FUNCTION(rb_state_bitmap, rb64_state_bitmap) {
  Sum* sum = settled_sum(call);
  return to_datum(sum ? sum->result() : copy_of(call.bitmap(0)));
}

SQL_FUNCTION(rb_state_cardinality, rb64_state_cardinality) {
  Sum* sum = settled_sum(call);
  return to_datum(sum ? sum->cardinality() : cardinality(call.bitmap(0)));
}

}  // namespace rb::pg
