// The aggregates' moving mode, for window frames whose start moves. Its state never leaves the
// process, so it can be `internal`.
#include "core/member_list.h"
#include "core/sliding.h"
#include "pg/state.h"

namespace rb::pg {

namespace {

SlidingWindow* window_of(const Call& call) {
  return call.is_null(0) ? nullptr : call.pointer<SlidingWindow>(0);
}

// `row` is null for a NULL. The state never is, for the executor forbids that here.
Datum enter(const Call& call, Op op, const Bitmap* row) {
  MemoryContext context = state_context(call);
  SlidingWindow* window = window_of(call);
  if (!window) window = create<SlidingWindow>(context, op, call.width);
  if (row) in_context(context, [=] { window->push(*row); });
  return PointerGetDatum(window);
}

Datum enter_bitmap(Call& call, Op op) {
  return enter(call, op, call.is_null(1) ? nullptr : &call.bitmap(1));
}

// Null if the frame has nothing but NULLs.
const SlidingWindow* settled_window(const Call& call) {
  SlidingWindow* window = window_of(call);
  if (window->empty()) return nullptr;
  in_context(state_context(call), [=] { window->settle(); });
  return window;
}

}  // namespace

SQL_FUNCTION(rb_or_enter, rb64_or_enter) { return enter_bitmap(call, Op::Or); }
SQL_FUNCTION(rb_and_enter, rb64_and_enter) { return enter_bitmap(call, Op::And); }
SQL_FUNCTION(rb_xor_enter, rb64_xor_enter) { return enter_bitmap(call, Op::Xor); }

SQL_FUNCTION(rb_build_enter, rb64_build_enter) {
  if (call.is_null(1)) return enter(call, Op::Or, nullptr);
  const Bitmap row(singleton(call.member(1), call.width).bytes(), call.width);
  return enter(call, Op::Or, &row);
}

// Rows leave in the order in which they entered, so the value itself is not read. NULL has the
// executor start the frame afresh. That is for a row that never entered, which a function falsely
// declared stable can bring about.
SQL_FUNCTION(rb_window_leave, rb64_window_leave) {
  require_aggregate(call);
  SlidingWindow* window = window_of(call);
  if (call.is_null(1)) return PointerGetDatum(window);
  if (window->empty()) return call.null();
  window->pop();
  return PointerGetDatum(window);
}

SQL_FUNCTION(rb_window_bitmap, rb64_window_bitmap) {
  const SlidingWindow* window = settled_window(call);
  return window ? to_datum(window->result()) : call.null();
}

SQL_FUNCTION(rb_window_cardinality, rb64_window_cardinality) {
  const SlidingWindow* window = settled_window(call);
  return window ? to_datum(window->cardinality()) : call.null();
}

}  // namespace rb::pg
