#include "pg/chosen_row.h"

#include "core/buffer.h"
#include "pg/call.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <catalog/pg_am_d.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <utils/acl.h>
#include <utils/datum.h>
#include <utils/lsyscache.h>
#include <utils/rls.h>
}

namespace rb::pg {

namespace {

constexpr BlockNumber kMaxPagesToScan = 16;

Node* as_node(Expr* expression) { return reinterpret_cast<Node*>(expression); }

const Var* as_column(Node* node) {
  if (IsA(node, RelabelType)) return as_column(as_node(castNode(RelabelType, node)->arg));
  const auto* column = reinterpret_cast<Var*>(node);
  return IsA(node, Var) && column->varlevelsup == 0 && column->varattno > 0 ? column : nullptr;
}

// A column of a plain table.
struct Place {
  const Var* column;
  const RelOptInfo* table;
  Oid relation;
};

// column = value
struct Equality {
  AttrNumber column;
  Oid op;
  Oid collation;
  Datum value;

  ScanKeyData key() const {
    Oid column_type = InvalidOid;
    Oid value_type = InvalidOid;
    op_input_types(op, &column_type, &value_type);
    ScanKeyData key;
    ScanKeyEntryInitialize(&key, 0, column, BTEqualStrategyNumber, value_type, collation,
                           get_opcode(op), value);
    return key;
  }
};

Buffer<Equality> equalities_on(PlannerInfo* root, const RelOptInfo& table) {
  Buffer<Equality> found;
  for (const RestrictInfo* condition : items_of<RestrictInfo>(table.baserestrictinfo)) {
    const auto* call = reinterpret_cast<OpExpr*>(condition->clause);
    if (!IsA(call, OpExpr) || !op_mergejoinable(call->opno, exprType(get_leftop(call)))) continue;
    const bool reversed = !as_column(get_leftop(call));
    const Var* column = as_column(reversed ? get_rightop(call) : get_leftop(call));
    const Oid op = reversed ? get_commutator(call->opno) : call->opno;
    const auto* value = reinterpret_cast<Const*>(
        estimate_expression_value(root, reversed ? get_leftop(call) : get_rightop(call)));
    if (column && OidIsValid(op) && IsA(value, Const) && !value->constisnull) {
      found.push({column->varattno, op, call->inputcollid, value->constvalue});
    }
  }
  return found;
}

struct Search {
  Oid index = InvalidOid;
  Buffer<ScanKeyData> keys;
};

std::optional<Search> search_by_index(const IndexOptInfo& index, std::span<Equality> equalities) {
  if (!index.unique || index.relam != BTREE_AM_OID || index.hypothetical) return {};
  if (index.indpred != NIL && !index.predOK) return {};
  Search search{.index = index.indexoid};
  for (int i = 0; i < index.nkeycolumns; ++i) {
    // The scan knows keys by their columns in the table, and would confuse two of one column.
    if (std::count(index.indexkeys, index.indexkeys + i, index.indexkeys[i]) > 0) return {};
    const auto match = std::ranges::find_if(equalities, [&](const Equality& equality) {
      return equality.column == index.indexkeys[i] &&
             equality.collation == index.indexcollations[i] &&
             op_in_opfamily(equality.op, index.opfamily[i]);
    });
    if (match == equalities.end()) return {};
    search.keys.push(match->key());
  }
  return search;
}

std::optional<Search> quick_search(PlannerInfo* root, const RelOptInfo& table) {
  const Buffer<Equality> equalities = equalities_on(root, table);
  if (equalities.empty()) return {};
  for (const IndexOptInfo* index : items_of<IndexOptInfo>(table.indexlist)) {
    if (auto search = search_by_index(*index, equalities.span())) return search;
  }
  if (table.pages > kMaxPagesToScan) return {};
  Search search;
  for (const Equality& equality : equalities) search.keys.push(equality.key());
  return search;
}

// The column's value in up to `count` of the rows that pass `search`, spread over the first
// `among`.
std::span<const Const*> read_column(Place place, const Search& search, size_t count, size_t among) {
  const Var& column = *place.column;
  Relation heap = table_open(place.relation, NoLock);
  Buffer<const Const*> values;
  if (heap->rd_tableam == GetHeapamTableAmRoutine()) {
    SysScanDesc scan =
        systable_beginscan(heap, search.index, OidIsValid(search.index), GetActiveSnapshot(),
                           static_cast<int>(search.keys.size()), search.keys.data());
    for (size_t number = 0; values.size() < count; ++number) {
      HeapTuple row = systable_getnext(scan);
      if (!row) break;
      if (number < (2 * values.size() + 1) * among / (2 * count)) continue;
      // Not makeConst(), which would fetch a value from TOAST.
      Const* value = makeNullConst(column.vartype, column.vartypmod, column.varcollid);
      const Datum stored =
          heap_getattr(row, column.varattno, RelationGetDescr(heap), &value->constisnull);
      if (!value->constisnull) value->constvalue = datumCopy(stored, false, -1);
      values.push(value);
    }
    systable_endscan(scan);
  }
  table_close(heap, NoLock);
  return values.span();
}

// The same column in the one partition that pruning has left, if the table has partitions.
const Var* in_only_partition(const PlannerInfo& root, const Var* column) {
  if (!column || !root.simple_rte_array[column->varno]->inh) return column;
  Node* only = nullptr;
  for (const AppendRelInfo* part : items_of<AppendRelInfo>(root.append_rel_list)) {
    if (part->parent_relid != static_cast<Index>(column->varno)) continue;
    if (only) return nullptr;
    only = static_cast<Node*>(list_nth(part->translated_vars, column->varattno - 1));
  }
  return only ? in_only_partition(root, as_column(only)) : nullptr;
}

bool may_read_all_of(Oid table) {
  return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
         check_enable_rls(table, InvalidOid, true) != RLS_ENABLED;
}

bool is_argument_of_only_condition(const Node* expression, const RelOptInfo& table) {
  if (list_length(table.baserestrictinfo) != 1) return false;
  Expr* condition = linitial_node(RestrictInfo, table.baserestrictinfo)->clause;
  if (is_notclause(condition)) condition = get_notclausearg(condition);
  return list_member_ptr(arguments_of(as_node(condition)), expression);
}

std::optional<Place> readable_place(Origin origin) {
  const Var* column = as_column(origin.expression);
  // Under SERIALIZABLE a read takes locks, which could fail transactions that the query would not.
  if (!column || !ActiveSnapshotSet() || IsolationIsSerializable()) return {};
  const RangeTblEntry& named = *origin.root->simple_rte_array[column->varno];
  if (named.rtekind != RTE_RELATION || !may_read_all_of(named.relid)) return {};
  column = in_only_partition(*origin.root, column);
  if (!column) return {};
  return Place{column, find_base_rel(origin.root, static_cast<int>(column->varno)),
               origin.root->simple_rte_array[column->varno]->relid};
}

}  // namespace

Origin origin_of(PlannerInfo* root, Node* expression) {
  const auto* parameter = reinterpret_cast<Param*>(expression);
  if (!IsA(parameter, Param) || parameter->paramkind != PARAM_EXEC) return {root, expression};
  for (const PlannerInfo* level = root; level; level = level->parent_root) {
    for (const SubPlan* plan : items_of<SubPlan>(level->init_plans)) {
      if (plan->subLinkType != EXPR_SUBLINK || linitial_int(plan->setParam) != parameter->paramid) {
        continue;
      }
      auto* inner = list_nth_node(PlannerInfo, root->glob->subroots, plan->plan_id - 1);
      Node* result = as_node(linitial_node(TargetEntry, inner->parse->targetList)->expr);
      if (!inner->parse->setOperations && as_column(result)) return {inner, result};
    }
  }
  return {root, expression};
}

const Const* value_in_chosen_row(Origin origin) {
  const std::optional<Place> place = readable_place(origin);
  const std::optional<Search> search =
      place ? quick_search(origin.root, *place->table) : std::nullopt;
  if (!search) return nullptr;
  const auto values = read_column(*place, *search, 2, 2);
  return values.size() == 1 ? values[0] : nullptr;
}

std::span<const Const*> values_in_spaced_rows(Origin origin, size_t count) {
  const std::optional<Place> place = readable_place(origin);
  if (!place) return {};
  const RelOptInfo& table = *place->table;
  if (table.reloptkind != RELOPT_BASEREL || table.pages > kMaxPagesToScan ||
      !is_argument_of_only_condition(origin.expression, table)) {
    return {};
  }
  const auto rows = static_cast<size_t>(std::max(table.tuples, 0.0));
  return read_column(*place, {}, count, rows);
}

}  // namespace rb::pg
