// The usual call looks up, pins and locks a page for each 2 kB chunk. This finds the chunks by the
// same index and tests them against the same snapshot, but visits each page once. It leaves
// whatever it does not expect to the usual call.
#include "pg/toast.h"

#include "core/bytes.h"
#include "pg/compat.h"

extern "C" {
#include <access/detoast.h>
#include <access/genam.h>
#include <access/heapam.h>
#include <access/heaptoast.h>
#include <access/relscan.h>
#include <access/table.h>
#include <access/tableam.h>
#include <pgstat.h>
#include <storage/buf_internals.h>
#include <storage/bufmgr.h>
#include <utils/fmgroids.h>
#include <utils/rel.h>
}

namespace rb::pg {

namespace {

constexpr size_t kChunkSize = TOAST_MAX_CHUNK_SIZE;

// A row of a TOAST table: chunk_id, chunk_seq and chunk_data, with a four-byte length word.
struct ChunkRow {
  Oid value_id;
  uint32 sequence;
  varlena data;
};

struct Slice {
  varatt_external pointer;
  size_t offset;
  std::span<uint8_t> into;

  size_t first_chunk() const { return offset / kChunkSize; }
  size_t last_chunk() const { return (offset + into.size() - 1) / kChunkSize; }
};

// Copies the slice's share of chunk `sequence`, if that is what `place` holds.
bool copy_chunk(const Slice& slice, size_t sequence, Buffer buffer, ItemPointerData place,
                Snapshot snapshot) {
  Page page = BufferGetPage(buffer);
  const OffsetNumber number = ItemPointerGetOffsetNumber(&place);
  if (number > PageGetMaxOffsetNumber(page)) return false;
  ItemId item = PageGetItemId(page, number);
  if (!ItemIdIsNormal(item)) return false;

  HeapTupleData tuple{.t_len = ItemIdGetLength(item),
                      .t_self = place,
                      .t_tableOid = slice.pointer.va_toastrelid,
                      .t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item))};
  const size_t start = sequence * kChunkSize;
  const size_t size = std::min(kChunkSize, VARATT_EXTERNAL_GET_EXTSIZE(slice.pointer) - start);
  if (tuple.t_len != tuple.t_data->t_hoff + offsetof(ChunkRow, data) + VARHDRSZ + size)
    return false;

  auto* row = reinterpret_cast<ChunkRow*>(GETSTRUCT(&tuple));
  if (row->value_id != slice.pointer.va_valueid || row->sequence != sequence ||
      !HeapTupleSatisfiesVisibility(&tuple, snapshot, buffer)) {
    return false;
  }
  const size_t from = std::max(start, slice.offset);
  const size_t to = std::min(start + size, slice.offset + slice.into.size());
  std::memcpy(&slice.into[from - slice.offset], VARDATA(&row->data) + (from - start), to - from);
  return true;
}

// The places of the slice's chunks, in order, as the index gives them.
class ChunkScan {
 public:
  ChunkScan(Relation table, const Slice& slice, Snapshot snapshot) {
    const int valid = toast_open_indexes(table, AccessShareLock, &indexes_, &index_count_);
    ScanKeyData keys[3];
    ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(slice.pointer.va_valueid));
    ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_INT4GE,
                UInt32GetDatum(slice.first_chunk()));
    ScanKeyInit(&keys[2], 2, BTLessEqualStrategyNumber, F_INT4LE,
                UInt32GetDatum(slice.last_chunk()));
    scan_ = systable_beginscan_ordered(table, indexes_[valid], snapshot, 3, keys);
  }

  ItemPointer next() { return index_getnext_tid(scan_->iscan, ForwardScanDirection); }

  void close() {
    systable_endscan_ordered(scan_);
    toast_close_indexes(indexes_, index_count_, AccessShareLock);
  }

 private:
  Relation* indexes_ = nullptr;
  int index_count_ = 0;
  SysScanDesc scan_;
};

// Trying the buffer where a page was last time saves a lookup that misses the processor's cache.
// That does not count as a use, so it is done only where the count is high enough to keep the page.
Buffer pin(Relation table, BlockNumber block) {
  static Buffer recent[1 << 16];
  Buffer& hint = recent[(RelationGetRelid(table) * 2654435761U + block) % std::size(recent)];
  const auto uses = [](Buffer shared) {
    return BUF_STATE_GET_USAGECOUNT(pg_atomic_read_u32(&GetBufferDescriptor(shared - 1)->state));
  };
  if (hint > 0 && uses(hint) >= 2 && ReadRecentBuffer(file_of(table), MAIN_FORKNUM, block, hint)) {
    pgstat_count_buffer_read(table);
    pgstat_count_buffer_hit(table);
    return hint;
  }
  return hint = ReadBuffer(table, block);
}

// The chunks that follow each other on one page, which is pinned.
struct PageVisit {
  Buffer buffer = InvalidBuffer;
  ItemPointerData places[8]{};
  size_t count = 0;
};

// Takes `place` and those after it on the same page, and leaves it at the next page's first.
PageVisit pin_page(Relation table, ChunkScan& scan, ItemPointer& place) {
  PageVisit visit;
  if (!place) return visit;
  const BlockNumber block = ItemPointerGetBlockNumber(place);
  do {
    visit.places[visit.count++] = *place;
    place = scan.next();
  } while (place && ItemPointerGetBlockNumber(place) == block &&
           visit.count < std::size(visit.places));
  visit.buffer = pin(table, block);
  return visit;
}

void prefetch_page(const PageVisit& visit, size_t part, size_t parts) {
  if (visit.count == 0) return;
  const char* page = BufferGetPage(visit.buffer);
  for (size_t at = part * BLCKSZ / parts; at < (part + 1) * BLCKSZ / parts; at += 64) {
    prefetch(page + at);
  }
}

bool read_by_page(Relation table, const Slice& slice) {
  SnapshotData room;
  Snapshot snapshot = toast_snapshot(room);
  ChunkScan scan(table, slice, snapshot);
  ItemPointer place = scan.next();
  size_t sequence = slice.first_chunk();
  bool expected = true;

  // One page ahead is pinned, so that it can come from memory while this one is copied.
  for (PageVisit ahead = pin_page(table, scan, place); ahead.count > 0;) {
    const PageVisit visit = std::exchange(ahead, pin_page(table, scan, place));
    LockBuffer(visit.buffer, BUFFER_LOCK_SHARE);
    for (size_t i = 0; i < visit.count; ++i) {
      prefetch_page(ahead, i, visit.count);
      expected = expected && sequence <= slice.last_chunk() &&
                 copy_chunk(slice, sequence++, visit.buffer, visit.places[i], snapshot);
    }
    UnlockReleaseBuffer(visit.buffer);
  }
  scan.close();
  return expected && sequence > slice.last_chunk();
}

}  // namespace

void read_toast(varlena* value, size_t offset, std::span<uint8_t> into) {
  if (into.empty()) return;
  Slice slice{{}, offset, into};
  VARATT_EXTERNAL_GET_POINTER(slice.pointer, value);

  Relation table = table_open(slice.pointer.va_toastrelid, AccessShareLock);
  const bool done = table->rd_tableam == GetHeapamTableAmRoutine() && read_by_page(table, slice);
  table_close(table, AccessShareLock);
  if (done) return;

  varlena* part =
      detoast_attr_slice(value, static_cast<int32>(offset), static_cast<int32>(into.size()));
  std::memcpy(into.data(), VARDATA(part), into.size());
  pfree(part);
}

}  // namespace rb::pg
