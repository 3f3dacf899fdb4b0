// The planner's questions about the predicates.
#include "pg/predicate.h"

#include "pg/call.h"

extern "C" {
#include <optimizer/pathnode.h>
#include <utils/lsyscache.h>
#include <utils/selfuncs.h>

Datum rb_exists(PG_FUNCTION_ARGS), rb64_exists(PG_FUNCTION_ARGS);
Datum rb_exists_reversed(PG_FUNCTION_ARGS), rb64_exists_reversed(PG_FUNCTION_ARGS);
Datum rb_contains(PG_FUNCTION_ARGS), rb64_contains(PG_FUNCTION_ARGS);
Datum rb_containedby(PG_FUNCTION_ARGS), rb64_containedby(PG_FUNCTION_ARGS);
Datum rb_intersect(PG_FUNCTION_ARGS), rb64_intersect(PG_FUNCTION_ARGS);
}

namespace rb::pg {

namespace {

struct Form {
  PGFunction narrow;
  PGFunction wide;
  Predicate::Test test;
  int whole;  // which argument
};

constexpr Form kForms[] = {
    {rb_exists, rb64_exists, Predicate::Test::HasMember, 0},
    {rb_exists_reversed, rb64_exists_reversed, Predicate::Test::HasMember, 1},
    {rb_contains, rb64_contains, Predicate::Test::Contains, 0},
    {rb_containedby, rb64_containedby, Predicate::Test::Contains, 1},
    {rb_intersect, rb64_intersect, Predicate::Test::Intersects, 0},
};

// `join` is null for a restriction.
double selectivity(PlannerInfo* root, Oid function, const List* arguments,
                   const SpecialJoinInfo* join, Width width) {
  const std::optional<Predicate> predicate = recognize(function, arguments, width);
  if (!predicate) return DEFAULT_MATCH_SEL;
  const double share = std::clamp(estimate(root, *predicate), 0.0, 1.0);
  if (!join || (join->jointype != JOIN_SEMI && join->jointype != JOIN_ANTI)) return share;

  // These joins ask for the share of outer rows that have any partner.
  int only = 0;
  const RelOptInfo* inner = bms_get_singleton_member(join->min_righthand, &only)
                                ? find_base_rel(root, only)
                                : find_join_rel(root, join->min_righthand);
  return inner ? 1 - std::pow(1 - share, inner->rows) : share;
}

Datum operator_selectivity(const Call& call, const SpecialJoinInfo* join) {
  const Oid function = get_opcode(DatumGetObjectId(call.datum(1)));
  return Float8GetDatum(
      selectivity(call.pointer<PlannerInfo>(0), function, call.pointer<List>(2), join, call.width));
}

}  // namespace

// By its code, which vouches for the types of the arguments. Its name would not: anyone may make
// a function of that name, and give its operator our estimators.
std::optional<Predicate> recognize(Oid function, const List* arguments, Width width) {
  FmgrInfo info;
  fmgr_info(function, &info);
  for (const Form& form : kForms) {
    if (info.fn_addr != (width == Width::Bits64 ? form.wide : form.narrow)) continue;
    return Predicate{form.test, width, function,
                     static_cast<Node*>(list_nth(arguments, form.whole)),
                     static_cast<Node*>(list_nth(arguments, 1 - form.whole))};
  }
  return {};
}

SQL_FUNCTION(rb_predicate_sel, rb64_predicate_sel) { return operator_selectivity(call, nullptr); }

SQL_FUNCTION(rb_predicate_joinsel, rb64_predicate_joinsel) {
  return operator_selectivity(call, call.pointer<SpecialJoinInfo>(4));
}

SQL_FUNCTION(rb_predicate_support, rb64_predicate_support) {
  if (IsA(call.pointer<Node>(0), SupportRequestSelectivity)) {
    auto* request = call.pointer<SupportRequestSelectivity>(0);
    request->selectivity = selectivity(request->root, request->funcid, request->args,
                                       request->is_join ? request->sjinfo : nullptr, call.width);
    return PointerGetDatum(request);
  }
  if (IsA(call.pointer<Node>(0), SupportRequestIndexCondition)) {
    auto* request = call.pointer<SupportRequestIndexCondition>(0);
    const auto predicate = recognize(request->funcid, arguments_of(request->node), call.width);
    if (predicate) return PointerGetDatum(index_conditions(*request, *predicate));
  }
  return PointerGetDatum(nullptr);
}

}  // namespace rb::pg
