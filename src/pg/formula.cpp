// What the planner puts in the place of nested operators; see simplify.cpp.
#include "core/formula.h"

#include "pg/call.h"

extern "C" {
#include <utils/lsyscache.h>
}

namespace rb::pg {

namespace {

// The operands are declared "any", for an array would have to hold them whole. The type that they
// must have is that of the first, which is declared.
template <class Work>
Datum with_formula(Call& call, Work work) {
  FmgrInfo* site = call.fcinfo->flinfo;
  const int count = call.fcinfo->nargs - 1;
  if (count > static_cast<int>(kMaxFormulaOperands)) {
    ereport(ERROR, errcode(ERRCODE_TOO_MANY_ARGUMENTS),
            errmsg("a formula cannot have more than %zu operands", kMaxFormulaOperands));
  }
  const Oid type = get_fn_expr_argtype(site, 1);
  const Bitmap* operands[kMaxFormulaOperands];
  for (int i = 0; i < count; ++i) {
    const Oid given = get_fn_expr_argtype(site, i + 1);
    if (!OidIsValid(given) || (given != type && getBaseType(given) != type)) {
      ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
              errmsg("operands of a formula must all have type %s", type_name(call.width)));
    }
    operands[i] = &call.bitmap(i + 1);
  }
  return to_datum(work(Formula{call.text(0), {operands, static_cast<size_t>(count)}}));
}

}  // namespace

SQL_FUNCTION(rb_formula, rb64_formula) {
  return with_formula(call, [](const Formula& formula) { return evaluate(formula); });
}

SQL_FUNCTION(rb_formula_cardinality, rb64_formula_cardinality) {
  return with_formula(call, [](const Formula& formula) { return count(formula); });
}

}  // namespace rb::pg
