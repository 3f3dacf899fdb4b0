// The support functions of rb_build_agg, rb_or_agg, rb_and_agg, rb_xor_agg and their counts.
//
// The flat form of their state is the portable bytes of the set so far, so one step function adds
// either a row or another state.
#include "core/accumulator.h"
#include "core/few.h"
#include "core/lookup.h"
#include "core/transform.h"
#include "pg/backlog.h"

namespace rb::pg {

namespace {

struct Sum : Accumulator {
  Sum(Op op, Width width, Backlog<Sum>* its_backlog)
      : Accumulator(op, width), backlog(its_backlog) {}

  void catch_up() {
    if (backlog) backlog->catch_up();
    settle();
  }

  Blob flatten() {
    catch_up();
    return result();
  }

  Backlog<Sum>* backlog;
};

using SumState = State<Sum>;

[[gnu::noinline]] SumState* begin_state(Call& call, Op op) {
  MemoryContext context = expanded_state_context(call);
  if (!call.is_null(0) && SumState::writable_from(call.datum(0))) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("aggregate state belongs to another operation"));
  }
  auto* state = create<SumState>(context, context, op, call.width, Backlog<Sum>::begin(call));
  if (!call.is_null(0)) {
    const Bitmap& so_far = call.bitmap(0);
    state->change([&](Sum& sum) { sum.add(so_far); });
  }
  return state;
}

template <class Addition>
[[gnu::noinline]] Datum add_now(Call& call, Op op, const Addition& addition) {
  SumState* state = call.is_null(0) ? nullptr : SumState::writable_from(call.datum(0));
  if (!state || state->content().op() != op) state = begin_state(call, op);
  state->change([&](Sum& sum) { sum.add(addition); });
  return state->datum();
}

[[gnu::always_inline]] inline Datum add_member(Call& call, Op op, Member member) {
  if (call.is_null(0)) [[unlikely]] {
    return add_now(call, op, member);
  }
  const Datum before = call.datum(0);
  if (Backlog<Sum>* backlog = Backlog<Sum>::of(call)) [[unlikely]] {
    backlog->add(SumState::from_own(before), member);
    return before;
  }
  SumState* state = SumState::writable_from(before);
  const bool added = state && state->content().op() == op &&
                     state->change_in_place([=](Sum& sum) { return sum.add_if_room(member); });
  if (added) [[likely]] {
    return before;
  }
  return add_now(call, op, member);
}

Datum add_bitmap(Call& call, Op op) {
  if (call.is_null(1)) return unchanged_state(call);
  if (op == Op::And && !call.is_null(0)) {
    SumState* state = SumState::writable_from(call.datum(0));
    if (state && state->content().is_decided()) return call.datum(0);
  }
  const Bitmap& row = call.bitmap(1);
  if (op != Op::And && row.source.size() <= singleton_size(call.width)) {
    if (const Few few = peek_few(row)) {
      return add_member(call, op, member_of(few.key, few.values[0]));
    }
  }
  return add_now(call, op, row);
}

// Null if the state is flat. Settling leaves the set as it is, so a read-only state allows it.
Sum* settled_sum(const Call& call) {
  SumState* state = SumState::from(call.datum(0));
  if (!state) return nullptr;
  state->change([](Sum& sum) { sum.catch_up(); });
  return &state->content();
}

}  // namespace

SQL_FUNCTION(rb_build_step, rb64_build_step) {
  if (call.is_null(1)) [[unlikely]] {
    return unchanged_state(call);
  }
  return add_member(call, Op::Or, call.member(1));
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
