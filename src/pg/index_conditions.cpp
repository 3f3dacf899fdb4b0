// Conditions that an index can search for, in place of a predicate that it has no operator for:
//
//   id <@ bitmap          id = ANY(members), or id >= lowest AND id <= highest   btree on id
//   rb_contains(a, b)     a @> b, and likewise the other functions              GIN on a or b
#include "core/lookup.h"
#include "pg/arrays.h"
#include "pg/call.h"
#include "pg/gin.h"
#include "pg/predicate.h"
#include "pg/with_bitmap.h"

extern "C" {
#include <access/stratnum.h>
#include <catalog/pg_am.h>
#include <catalog/pg_opfamily.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <utils/lsyscache.h>
}

namespace rb::pg {

namespace {

// The planner spends time on each element of an array, and the scan a descent of the index. Past
// one element for 20 rows, testing every row is faster.
bool is_worth_listing(uint64 members, double rows) {
  return static_cast<double>(members) <= std::clamp(rows / 20, 1000.0, 100'000.0);
}

Expr* make_clause(Oid op, Node* left, Node* right) {
  return make_opclause(op, BOOLOID, false, reinterpret_cast<Expr*>(left),
                       reinterpret_cast<Expr*>(right), InvalidOid, InvalidOid);
}

Node* make_constant(Oid type, Datum value) {
  return reinterpret_cast<Node*>(
      makeConst(type, -1, InvalidOid, get_typlen(type), value, false, get_typbyval(type)));
}

Oid integer_operator(Width width, int16 strategy) {
  return get_opfamily_member(INTEGER_BTREE_FAM_OID, member_type(width), member_type(width),
                             strategy);
}

List* any_member(Node* column, const Bitmap& set) {
  auto* any = makeNode(ScalarArrayOpExpr);
  any->opno = integer_operator(set.width, BTEqualStrategyNumber);
  any->opfuncid = get_opcode(any->opno);
  any->useOr = true;
  any->args = lappend(lappend(NIL, column),
                      make_constant(get_array_type(member_type(set.width)), to_array(set)));
  any->location = -1;
  return lappend(NIL, any);
}

List* btree_conditions(SupportRequestIndexCondition& request, Node* column, const Bitmap& set) {
  const Width width = set.width;
  const uint64 count = cardinality(set);
  request.lossy = false;
  if (count < 2) return any_member(column, set);

  // The index has the negative members first, and the bitmap has them last.
  const uint64 first = count_in_range(set, {0, max_member(width) / 2});
  const Member lowest = member_at(set, first % count).value_or(0);
  const Member highest = member_at(set, (first + count - 1) % count).value_or(0);
  const bool gapless = ((highest - lowest) & max_member(width)) == count - 1;
  if (!gapless && is_worth_listing(count, request.index->tuples)) return any_member(column, set);

  request.lossy = !gapless;
  const auto bound = [=](int16 strategy, Member member) {
    return make_clause(integer_operator(width, strategy), column,
                       make_constant(member_type(width), member_datum(member, width)));
  };
  return lappend(lappend(NIL, bound(BTGreaterEqualStrategyNumber, lowest)),
                 bound(BTLessEqualStrategyNumber, highest));
}

List* gin_conditions(SupportRequestIndexCondition& request, const Predicate& predicate,
                     Node* column) {
  const bool on_whole = column == predicate.whole;
  Node* other = on_whole ? predicate.part : predicate.whole;
  if (!is_pseudo_constant_for_index(request.root, other, request.index)) return NIL;

  GinStrategy strategy = on_whole ? GinStrategy::Superset : GinStrategy::Subset;
  if (predicate.test == Predicate::Test::Intersects) strategy = GinStrategy::Intersects;
  if (predicate.test == Predicate::Test::HasMember) strategy = GinStrategy::HasMember;
  const Oid op = get_opfamily_member(request.opfamily, exprType(column), exprType(other),
                                     static_cast<int16>(strategy));
  if (!OidIsValid(op)) return NIL;

  // Another operator class may give the number another meaning.
  const auto same =
      recognize(get_opcode(op), lappend(lappend(NIL, column), other), predicate.width);
  if (!same || same->test != predicate.test) return NIL;
  if (same->whole != predicate.whole && strategy != GinStrategy::Intersects) return NIL;
  request.lossy = false;
  return lappend(NIL, make_clause(op, column, other));
}

}  // namespace

List* index_conditions(SupportRequestIndexCondition& request, const Predicate& predicate) {
  auto* column = static_cast<Node*>(list_nth(arguments_of(request.node), request.indexarg));
  if (request.index->relam == GIN_AM_OID) return gin_conditions(request, predicate, column);

  const auto* bitmap = reinterpret_cast<Const*>(predicate.whole);
  if (request.opfamily != INTEGER_BTREE_FAM_OID || !IsA(bitmap, Const) || bitmap->constisnull) {
    return NIL;
  }
  return with_bitmap(bitmap->constvalue, predicate.width,
                     [&](const Bitmap& set) { return btree_conditions(request, column, set); });
}

}  // namespace rb::pg
