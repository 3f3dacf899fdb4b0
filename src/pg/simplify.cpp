// Planner support that replaces calls by cheaper ones with the same answers:
//
//   rb_cardinality(a & b)         rb_and_cardinality(a, b)
//   (a & b) | c                   rb_formula('ab&c|', a, b, c)
//   rb_cardinality((a & b) | c)   rb_formula_cardinality('ab&c|', a, b, c)
//   rb_cardinality(rb_or_agg(a))  rb_or_cardinality_agg(a)
//   rb_build(ARRAY[x])            rb_singleton(x)
//
// Each replacement is an ordinary SQL function, because Citus sends it to its workers as text.
#include "core/formula.h"
#include "pg/call.h"

extern "C" {
#include <catalog/pg_proc.h>
#include <catalog/pg_type.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <nodes/pathnodes.h>
#include <nodes/supportnodes.h>
#include <optimizer/optimizer.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace rb::pg {

namespace {

// In the order of Op.
constexpr const char* kOpNames[] = {"and", "or", "xor", "andnot"};

Node* first_of(const List* list) { return static_cast<Node*>(linitial(list)); }

// A rewrite must neither get around a revoked privilege nor need a new one. Who is planning does
// not count, for an index's rewritten expressions are cached for all roles.
bool is_public(Oid function) {
  return DatumGetBool(
      DirectFunctionCall3(has_function_privilege_id_id, ObjectIdGetDatum(ACL_ID_PUBLIC),
                          ObjectIdGetDatum(function), CStringGetTextDatum("EXECUTE")));
}

// A formula under construction. Its operands are dots until it is complete.
struct Expression {
  const char* program;
  List* operands;
};

class Simplifier {
 public:
  Simplifier(const FuncExpr& call, Width width)
      : call_(call),
        width_(width),
        schema_(get_func_namespace(call.funcid)),
        type_(exprType(first_of(call.args))) {}

  Node* build() const {
    const auto* array = reinterpret_cast<ArrayExpr*>(first_of(call_.args));
    if (!IsA(array, ArrayExpr) || array->multidims || list_length(array->elements) != 1) {
      return nullptr;
    }
    return call_of(function("singleton", {array->element_typeid}), array->elements);
  }

  Node* cardinality() const {
    if (IsA(first_of(call_.args), Aggref)) return counting_aggregate();
    const Expression whole = flatten(first_of(call_.args));
    if (list_length(whole.operands) != 2) return formula("formula_cardinality", whole);
    const char* op = kOpNames[kOpSymbols.find(whole.program[2])];
    return call_of(function(psprintf("%s_cardinality", op), {type_, type_}), whole.operands);
  }

  Node* operation() const {
    if (const auto whole = flatten_call(call_.funcid, call_.args, "")) {
      return formula("formula", *whole);
    }
    const auto counted = flatten_call(call_.funcid, call_.args, "_cardinality");
    return counted ? formula("formula_cardinality", *counted) : nullptr;
  }

  // The planner finds a grouped expression by its shape. A rewrite could hide that, or take on the
  // shape of another grouping set's key. Grouping by a plain column runs neither risk.
  bool may_disturb_grouping(const Query& query) const {
    for (SortGroupClause* clause : items_of<SortGroupClause>(query.groupClause)) {
      const Node* key = get_sortgroupclause_expr(clause, query.targetList);
      if (IsA(key, Var) && !query.groupingSets) continue;
      if (getBaseType(exprType(key)) == type_) return true;
    }
    return false;
  }

 private:
  // One of the extension's own functions, whatever the search path.
  Oid function(const char* name, std::initializer_list<Oid> types) const {
    return GetSysCacheOid3(
        PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(psprintf("%s_%s", prefix(width_), name)),
        PointerGetDatum(buildoidvector(types.begin(), types.size())), ObjectIdGetDatum(schema_));
  }

  Oid formula_function(const char* name) const { return function(name, {TEXTOID, type_, ANYOID}); }

  Node* counting_aggregate() const {
    const auto& given = *reinterpret_cast<Aggref*>(first_of(call_.args));
    if (given.agglevelsup != 0) return nullptr;
    // There is no rb_andnot_agg, so one of that name would be a user's.
    for (const char* op : {"and", "or", "xor"}) {
      if (given.aggfnoid != function(psprintf("%s_agg", op), {type_})) continue;
      const Oid counting = function(psprintf("%s_cardinality_agg", op), {type_});
      if (!OidIsValid(counting) || !is_public(counting) || !is_public(given.aggfnoid)) break;
      auto* replacement = create<Aggref>(CurrentMemoryContext, given);
      replacement->aggfnoid = counting;
      replacement->aggtype = INT8OID;
      return reinterpret_cast<Node*>(replacement);
    }
    return nullptr;
  }

  std::optional<Expression> flatten_call(Oid called, List* arguments, const char* suffix) const {
    for (size_t op = 0; op < std::size(kOpNames); ++op) {
      if (called != function(psprintf("%s%s", kOpNames[op], suffix), {type_, type_})) continue;
      if (!is_public(called)) break;
      const Expression left = flatten(first_of(arguments));
      const Expression right = flatten(static_cast<Node*>(lsecond(arguments)));
      List* operands = list_concat_copy(left.operands, right.operands);
      if (static_cast<size_t>(list_length(operands)) > kMaxFormulaOperands) break;
      return Expression{psprintf("%s%s%c", left.program, right.program, kOpSymbols[op]), operands};
    }
    return {};
  }

  // Takes apart a formula that an inner call was turned into.
  std::optional<Expression> reopen(const FuncExpr& call) const {
    if (call.funcid != formula_function("formula") || !is_public(call.funcid)) return {};
    const auto* given = reinterpret_cast<Const*>(first_of(call.args));
    if (!IsA(given, Const) || given->constisnull) return {};
    char* program = TextDatumGetCString(given->constvalue);
    const int operands = list_length(call.args) - 1;
    if (operands <= 2 || !is_formula(program, operands)) return {};
    std::replace_if(
        program, program + std::strlen(program), [](char c) { return c >= 'a' && c <= 'z'; }, '.');
    return Expression{program, list_copy_tail(call.args, 1)};
  }

  Expression flatten(Node* node) const {
    check_stack_depth();
    std::optional<Expression> found;
    if (IsA(node, OpExpr)) {
      const auto& call = *reinterpret_cast<OpExpr*>(node);
      found = flatten_call(call.opfuncid, call.args, "");
    } else if (IsA(node, FuncExpr)) {
      const auto& call = *reinterpret_cast<FuncExpr*>(node);
      found = reopen(call);
      if (!found) found = flatten_call(call.funcid, call.args, "");
    }
    return found ? *found : Expression{".", lappend(NIL, node)};
  }

  Node* formula(const char* name, const Expression& expression) const {
    if (list_length(expression.operands) <= 2) return nullptr;
    char* program = pstrdup(expression.program);
    for (char letter = 'a'; char* dot = std::strchr(program, '.');) *dot = letter++;
    Const* constant =
        makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(program), false, false);
    return call_of(formula_function(name), lcons(constant, expression.operands));
  }

  Node* call_of(Oid function, List* arguments) const {
    if (!OidIsValid(function) || !is_public(function)) return nullptr;
    return reinterpret_cast<Node*>(makeFuncExpr(function, call_.funcresulttype, arguments,
                                                InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
  }

  const FuncExpr& call_;
  Width width_;
  Oid schema_;
  Oid type_;  // of the first argument
};

Datum simplify(const Call& call, Node* (Simplifier::*rule)() const) {
  const auto* request = call.pointer<SupportRequestSimplify>(0);
  if (!IsA(request, SupportRequestSimplify)) return PointerGetDatum(nullptr);
  if (!is_public(request->fcall->funcid)) return PointerGetDatum(nullptr);
  const Simplifier simplifier(*request->fcall, call.width);
  const Query* query = request->root ? request->root->parse : nullptr;
  if (query && simplifier.may_disturb_grouping(*query)) return PointerGetDatum(nullptr);
  return PointerGetDatum((simplifier.*rule)());
}

}  // namespace

SQL_FUNCTION(rb_build_support, rb64_build_support) { return simplify(call, &Simplifier::build); }

SQL_FUNCTION(rb_cardinality_support, rb64_cardinality_support) {
  return simplify(call, &Simplifier::cardinality);
}

SQL_FUNCTION(rb_operation_support, rb64_operation_support) {
  return simplify(call, &Simplifier::operation);
}

}  // namespace rb::pg
