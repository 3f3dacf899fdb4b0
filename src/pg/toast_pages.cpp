#include "pg/toast_pages.h"

extern "C" {
#include <access/relscan.h>
#include <pgstat.h>
#include <storage/buf_internals.h>
#include <storage/bufmgr.h>
#include <utils/fmgroids.h>
}

namespace rb::pg {

namespace {

constexpr uint32 kScatter = 2654435761U;

// Where a value was last seen. These are hints: a wrong one costs time, and nothing else.
struct Whereabouts {
  uint32 tag;
  ItemPointerData first_chunk;
  uint32 page_opener;  // a later chunk that seems to be the first item of its page, or 0
  BlockNumber opened_page;
};

Whereabouts& whereabouts_of(Relation table, Oid value_id) {
  static Whereabouts known[4096];
  const uint32 tag = RelationGetRelid(table) * kScatter + value_id;
  Whereabouts& entry = known[tag % std::size(known)];
  if (entry.tag != tag) entry = {.tag = tag};
  return entry;
}

::Buffer& last_buffer_of(Relation table, BlockNumber block) {
  static ::Buffer recent[1 << 16];
  return recent[(RelationGetRelid(table) * kScatter + block) % std::size(recent)];
}

// Trying the buffer where a page was last time saves a lookup that misses the processor's cache.
// That does not count as a use, so it is done only where the count is high enough to keep the page.
bool pin_again(Relation table, BlockNumber block, ::Buffer last) {
  if (last <= 0 || RelationUsesLocalBuffers(table)) return false;
  const uint32 state = pg_atomic_read_u32(&GetBufferDescriptor(last - 1)->state);
  if (BUF_STATE_GET_USAGECOUNT(state) < 2) return false;
  if (!ReadRecentBuffer(file_of(table), MAIN_FORKNUM, block, last)) return false;
  pgstat_count_buffer_read(table);
  pgstat_count_buffer_hit(table);
  return true;
}

}  // namespace

GuessedPages::GuessedPages(Relation table, const Chunks& chunks) : table_(table) {
  const Whereabouts& seen = whereabouts_of(table, chunks.value_id);
  if (chunks.first > 0 && seen.page_opener > 0) {
    block_ = (size_t{seen.opened_page} * kChunksPerPage + chunks.first - seen.page_opener) /
             kChunksPerPage;
  } else if (chunks.first < kChunksPerPage && ItemPointerIsValid(&seen.first_chunk)) {
    block_ = ItemPointerGetBlockNumber(&seen.first_chunk);
    first_item_ = ItemPointerGetOffsetNumber(&seen.first_chunk);
  }
}

PinnedPage GuessedPages::next() {
  if (block_ == InvalidBlockNumber) return {};
  ::Buffer& buffer = last_buffer_of(table_, block_);
  if (!pin_again(table_, block_, buffer)) {
    if (table_size_ == 0) table_size_ = RelationGetNumberOfBlocks(table_);
    if (block_ >= table_size_) return {};
    buffer = ReadBuffer(table_, block_);
  }
  ++block_;
  return {buffer, std::exchange(first_item_, FirstOffsetNumber)};
}

void GuessedPages::learn(Relation table, Oid value_id, size_t chunk, ItemPointerData place) {
  Whereabouts& seen = whereabouts_of(table, value_id);
  const size_t items_before = ItemPointerGetOffsetNumber(&place) - FirstOffsetNumber;
  if (chunk == 0) {
    seen.first_chunk = place;
  } else if (items_before == 0 ||
             (seen.page_opener == 0 && items_before < std::min(chunk, kChunksPerPage))) {
    seen.page_opener = chunk - items_before;
    seen.opened_page = ItemPointerGetBlockNumber(&place);
  }
}

IndexedPages::IndexedPages(Relation table, const Chunks& chunks, Snapshot snapshot)
    : table_(table) {
  const int valid = toast_open_indexes(table, AccessShareLock, &indexes_, &index_count_);
  ScanKeyData keys[3];
  ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(chunks.value_id));
  ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_INT4GE, UInt32GetDatum(chunks.first));
  ScanKeyInit(&keys[2], 2, BTLessEqualStrategyNumber, F_INT4LE, UInt32GetDatum(chunks.last));
  scan_ = systable_beginscan_ordered(table, indexes_[valid], snapshot, 3, keys);
}

PinnedPage IndexedPages::next() {
  while (!done_) {
    ItemPointer place = index_getnext_tid(scan_->iscan, ForwardScanDirection);
    done_ = !place;
    if (done_ || ItemPointerGetBlockNumber(place) == block_) continue;
    block_ = ItemPointerGetBlockNumber(place);
    ::Buffer& buffer = last_buffer_of(table_, block_);
    if (!pin_again(table_, block_, buffer)) buffer = ReadBuffer(table_, block_);
    return {buffer, ItemPointerGetOffsetNumber(place), true};
  }
  return {};
}

void IndexedPages::close() {
  systable_endscan_ordered(scan_);
  toast_close_indexes(indexes_, index_count_, AccessShareLock);
}

}  // namespace rb::pg
