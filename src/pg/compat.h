// Every difference between the supported server versions.
#pragma once

#include "pg/server.h"

extern "C" {
#include <access/toast_internals.h>
#include <commands/vacuum.h>
#include <executor/executor.h>
#include <utils/guc.h>
#include <utils/rel.h>
#include <utils/snapmgr.h>
#include <utils/sortsupport.h>
#if PG_VERSION_NUM >= 160000
#include <varatt.h>
#endif
}

namespace rb::pg {

inline void reserve_setting_prefix(const char* prefix) {
#if PG_VERSION_NUM >= 150000
  MarkGUCPrefixReserved(prefix);
#else
  EmitWarningsOnPlaceholders(prefix);
#endif
}

inline auto file_of(Relation table) {
#if PG_VERSION_NUM >= 160000
  return table->rd_locator;
#else
  return table->rd_node;
#endif
}

inline Snapshot toast_snapshot([[maybe_unused]] SnapshotData& room) {
#if PG_VERSION_NUM >= 180000
  return get_toast_snapshot();
#else
  init_toast_snapshot(&room);
  return &room;
#endif
}

inline int statistics_target(const VacAttrStats& stats) {
#if PG_VERSION_NUM >= 170000
  return stats.attstattarget;
#else
  return stats.attr->attstattarget;
#endif
}

inline void analyze_delay_point() {
#if PG_VERSION_NUM >= 180000
  vacuum_delay_point(true);
#else
  vacuum_delay_point();
#endif
}

// What the executor keeps for a group beside its key.
inline void* data_of([[maybe_unused]] TupleHashTable table, TupleHashEntry entry) {
#if PG_VERSION_NUM >= 180000
  return TupleHashEntryGetAdditional(table, entry);
#else
  return entry->additional;
#endif
}

// Sorts have a fast path for the server's own comparator.
#if PG_VERSION_NUM >= 150000
constexpr auto compare_unsigned_datums = ssup_datum_unsigned_cmp;
#else
inline int compare_unsigned_datums(Datum a, Datum b, SortSupport /*sort*/) {
  return int{a > b} - int{a < b};
}
#endif

}  // namespace rb::pg
