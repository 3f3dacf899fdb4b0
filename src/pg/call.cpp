#include "pg/call.h"

#include "pg/read_ahead.h"

extern "C" {
#include <nodes/primnodes.h>
}

namespace rb::pg {

namespace {

// Kept in fn_extra, and only for a call that has a constant bitmap.
struct Constants {
  int uses[2] = {};
  Bitmap* prepared[2] = {};
};

bool is_constant(const Call& call, int number) {
  const auto* argument = reinterpret_cast<const Const*>(call.expression(number));
  return argument && IsA(argument, Const) && argument->constvalue == call.datum(number) &&
         !VARATT_IS_EXTENDED(DatumGetPointer(argument->constvalue));
}

}  // namespace

const List* arguments_of(const Node* call) {
  if (IsA(call, OpExpr)) return reinterpret_cast<const OpExpr*>(call)->args;
  return IsA(call, FuncExpr) ? reinterpret_cast<const FuncExpr*>(call)->args : NIL;
}

alignas(64) uint8_t Call::windows[kMaxOperands][Source::kWindowSize];

const Node* Call::expression(int number) const {
  const Node* call = fcinfo->flinfo ? fcinfo->flinfo->fn_expr : nullptr;
  const auto arguments = items_of<Node>(call ? arguments_of(call) : NIL);
  return std::cmp_less(number, arguments.size()) ? arguments[number] : nullptr;
}

void Call::expect_more(int number, Bitmap& bitmap) const {
  // An address says nothing about the value there, unless it is that of a constant in the plan.
  if (number <= 1 && is_constant(*this, number)) {
    prepare_constant(number, bitmap);
  } else {
    read_ahead(bitmap.source);
  }
}

void Call::read_ahead(const Source& source) const {
  static ReadAhead by_operand[kMaxOperands];
  if (source.in_memory()) by_operand[open_count_ - 1].expect_more_like(source.at_hand());
}

[[gnu::noinline]] void Call::prepare_constant(int number, Bitmap& bitmap) const {
  constexpr int kUsesBeforePreparing = 16;
  FmgrInfo* site = fcinfo->flinfo;
  if (!site->fn_extra) site->fn_extra = create<Constants>(site->fn_mcxt);
  auto& constants = *static_cast<Constants*>(site->fn_extra);
  if (!constants.prepared[number]) {
    if (++constants.uses[number] < kUsesBeforePreparing) return;
    in_context(site->fn_mcxt, [&] { prepare(bitmap); });
    constants.prepared[number] = create<Bitmap>(site->fn_mcxt, bitmap);
  }
  bitmap = *constants.prepared[number];
}

}  // namespace rb::pg
