// Planner support that scales the cost of an aggregate's steps and merges by the size of its
// bitmaps. The planner counts rows and heap pages, and a table of large bitmaps has few of either.
#include "pg/call.h"

extern "C" {
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_proc.h>
#include <nodes/pathnodes.h>
#include <nodes/supportnodes.h>
#include <optimizer/optimizer.h>
#include <storage/bufmgr.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
#include <utils/syscache.h>
}

namespace rb::pg {

namespace {

// Each time this many bytes add a function's declared cost once more.
constexpr double kBytesPerDeclaredCost = 160;

double toasted_bytes(Oid table) {
  Relation heap = table_open(table, NoLock);
  const Oid toast_table = heap->rd_rel->reltoastrelid;
  table_close(heap, NoLock);
  if (!OidIsValid(toast_table)) return 0;

  Relation toast = table_open(toast_table, AccessShareLock);
  const double pages = RelationGetNumberOfBlocks(toast);
  table_close(toast, AccessShareLock);
  return pages * BLCKSZ;
}

// Over the column's table, or the partitions of it that the query reads. Statistics give only the
// width in the row, so all of a TOAST table is put down to this column.
double average_size(const PlannerInfo& root, const Var& column) {
  const int table = static_cast<int>(column.varno);
  if (table >= root.simple_rel_array_size || !root.simple_rel_array[table]) return 0;
  double toasted = 0;
  double rows = 0;
  for (int i = 1; i < root.simple_rel_array_size; ++i) {
    const RelOptInfo* part = root.simple_rel_array[i];
    if (!part || (i != table && !bms_is_member(table, part->top_parent_relids))) continue;
    const RangeTblEntry& entry = *root.simple_rte_array[i];
    if (entry.rtekind != RTE_RELATION || entry.inh) continue;
    toasted += toasted_bytes(entry.relid);
    rows += part->tuples;
  }
  const RelOptInfo& whole = *root.simple_rel_array[table];
  return whole.attr_widths[column.varattno - whole.min_attr] + toasted / std::max(rows, 1.0);
}

// The planner does not say which aggregate it is asking about, so this takes the largest.
double input_size(const PlannerInfo& root, Oid function) {
  double largest = 0;
  for (const AggTransInfo* aggregate : items_of<AggTransInfo>(root.aggtransinfos)) {
    if (function != aggregate->transfn_oid && function != aggregate->combinefn_oid) continue;
    if (aggregate->args == NIL) continue;
    const auto* column = reinterpret_cast<Var*>(linitial_node(TargetEntry, aggregate->args)->expr);
    if (IsA(column, Var) && column->varlevelsup == 0 && get_typlen(column->vartype) == -1) {
      largest = std::max(largest, average_size(root, *column));
    }
  }
  return largest;
}

double declared_cost(Oid function) {
  HeapTuple row = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
  const double cost = reinterpret_cast<Form_pg_proc>(GETSTRUCT(row))->procost;
  ReleaseSysCache(row);
  return cost * cpu_operator_cost;
}

}  // namespace

SQL_FUNCTION(rb_aggregate_support, rb64_aggregate_support) {
  auto* request = call.pointer<SupportRequestCost>(0);
  if (!IsA(request, SupportRequestCost) || !request->root) return PointerGetDatum(nullptr);
  const double size = input_size(*request->root, request->funcid);
  request->startup = 0;
  request->per_tuple = declared_cost(request->funcid) * (1 + size / kBytesPerDeclaredCost);
  return PointerGetDatum(request);
}

}  // namespace rb::pg
