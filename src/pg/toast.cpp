// The usual call steps through the index, and pins and locks a page, for each 2 kB chunk. This
// tests the chunks against the same snapshot, but visits each page once, and asks the index only
// where a guess fails. It leaves whatever it does not expect to the usual call.
#include "pg/toast.h"

#include "core/bytes.h"
#include "pg/toast_pages.h"

extern "C" {
#include <access/detoast.h>
#include <access/heapam.h>
#include <access/heaptoast.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <storage/bufmgr.h>
}

namespace rb::pg {

namespace {

constexpr size_t kChunkSize = TOAST_MAX_CHUNK_SIZE;
static_assert(kChunksPerPage == EXTERN_TUPLES_PER_PAGE);

// A row of a TOAST table: chunk_id, chunk_seq and chunk_data, with a four-byte length word.
struct ChunkRow {
  Oid value_id;
  uint32 sequence;
  varlena data;
};

// TOAST's snapshot sees dead rows too, and the id of a dead value can be given out again. A live
// row keeps its index entry, which prevents that.
bool is_live(HeapTupleHeader row) {
  const TransactionId writer = HeapTupleHeaderGetRawXmin(row);
  return (row->t_infomask & HEAP_XMAX_INVALID) != 0 &&
         (HeapTupleHeaderXminCommitted(row) || TransactionIdIsCurrentTransactionId(writer) ||
          TransactionIdDidCommit(writer));
}

// Items fill a page from its end.
void prefetch_item(const PinnedPage& page, size_t index) {
  constexpr size_t kItemSize = BLCKSZ / kChunksPerPage;
  const char* start = BufferGetPage(page.buffer);
  prefetch(start);
  start += BLCKSZ - (index % kChunksPerPage + 1) * kItemSize;
  for (size_t at = 0; at < kItemSize; at += 64) prefetch(start + at);
}

class SliceReader {
 public:
  SliceReader(Relation table, const varatt_external& pointer, size_t offset,
              std::span<uint8_t> into)
      : table_(table),
        value_size_(VARATT_EXTERNAL_GET_EXTSIZE(pointer)),
        offset_(offset),
        into_(into),
        due_{pointer.va_valueid, offset / kChunkSize, (offset + into.size() - 1) / kChunkSize} {}

  bool read() {
    SnapshotData room;
    Snapshot snapshot = toast_snapshot(room);
    GuessedPages guessed(table_, due_);
    copy_pages(guessed, snapshot);
    if (chunks_due() == 0) return true;

    IndexedPages indexed(table_, due_, snapshot);
    copy_pages(indexed, snapshot);
    indexed.close();
    return chunks_due() == 0;
  }

 private:
  size_t chunks_due() const { return due_.last + 1 - due_.first; }

  void prefetch_due_items(const PinnedPage& page) const {
    const size_t first = page.first_item - FirstOffsetNumber;
    const size_t end = std::min(first + chunks_due(), kChunksPerPage);
    for (size_t index = first; index < end; ++index) prefetch_item(page, index);
  }

  // Stops at the first page that is of no use.
  template <class Pages>
  void copy_pages(Pages& pages, Snapshot snapshot) {
    PinnedPage page = pages.next();
    if (page) prefetch_due_items(page);
    while (page) {
      // One page ahead is pinned, so that it can come from memory while this one is copied.
      const PinnedPage ahead = chunks_due() > kChunksPerPage ? pages.next() : PinnedPage{};
      if (copy_page(page, ahead, snapshot) == 0 || chunks_due() == 0) {
        if (ahead) ReleaseBuffer(ahead.buffer);
        return;
      }
      page = ahead ? ahead : pages.next();
    }
  }

  // Unpins the page, and returns how many chunks it had.
  size_t copy_page(const PinnedPage& pinned, const PinnedPage& ahead, Snapshot snapshot) {
    LockBuffer(pinned.buffer, BUFFER_LOCK_SHARE);
    Page page = BufferGetPage(pinned.buffer);
    const BlockNumber block = BufferGetBlockNumber(pinned.buffer);
    const OffsetNumber last_item = PageGetMaxOffsetNumber(page);
    size_t copied = 0;
    for (auto number = pinned.first_item; number <= last_item && chunks_due() > 0; ++number) {
      ItemId item = PageGetItemId(page, number);
      if (!ItemIdIsNormal(item)) continue;
      HeapTupleData tuple{.t_len = ItemIdGetLength(item),
                          .t_tableOid = RelationGetRelid(table_),
                          .t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item))};
      ItemPointerSet(&tuple.t_self, block, number);
      if (!is_due(tuple, pinned.indexed && number == pinned.first_item) ||
          !HeapTupleSatisfiesVisibility(&tuple, snapshot, pinned.buffer)) {
        continue;
      }
      if (copied == 0) GuessedPages::learn(table_, due_.value_id, due_.first, tuple.t_self);
      if (ahead && chunks_due() > kChunksPerPage) prefetch_item(ahead, copied);
      copy_chunk(tuple);
      ++copied;
    }
    UnlockReleaseBuffer(pinned.buffer);
    return copied;
  }

  static ChunkRow* row_of(HeapTupleData& tuple) {
    return reinterpret_cast<ChunkRow*>(GETSTRUCT(&tuple));
  }

  bool is_due(HeapTupleData& tuple, bool indexed) const {
    const size_t size = std::min(kChunkSize, value_size_ - due_.first * kChunkSize);
    if (tuple.t_len != tuple.t_data->t_hoff + offsetof(ChunkRow, data) + VARHDRSZ + size ||
        row_of(tuple)->value_id != due_.value_id || row_of(tuple)->sequence != due_.first) {
      return false;
    }
    // One transaction writes all chunks of a value, so the first vouches for the rest.
    return indexed || writer_ == HeapTupleHeaderGetRawXmin(tuple.t_data) || is_live(tuple.t_data);
  }

  void copy_chunk(HeapTupleData& tuple) {
    const size_t start = due_.first * kChunkSize;
    const size_t from = std::max(start, offset_);
    const size_t to = std::min(start + kChunkSize, offset_ + into_.size());
    std::memcpy(&into_[from - offset_], VARDATA(&row_of(tuple)->data) + (from - start), to - from);
    writer_ = HeapTupleHeaderGetRawXmin(tuple.t_data);
    ++due_.first;
  }

  Relation table_;
  size_t value_size_;
  size_t offset_;
  std::span<uint8_t> into_;
  Chunks due_;
  std::optional<TransactionId> writer_;
};

}  // namespace

void read_toast(varlena* value, size_t offset, std::span<uint8_t> into) {
  if (into.empty()) return;
  varatt_external pointer;
  VARATT_EXTERNAL_GET_POINTER(pointer, value);

  Relation table = table_open(pointer.va_toastrelid, AccessShareLock);
  const bool done = table->rd_tableam == GetHeapamTableAmRoutine() &&
                    SliceReader(table, pointer, offset, into).read();
  table_close(table, AccessShareLock);
  if (done) return;

  varlena* part =
      detoast_attr_slice(value, static_cast<int32>(offset), static_cast<int32>(into.size()));
  std::memcpy(into.data(), VARDATA(part), into.size());
  pfree(part);
}

}  // namespace rb::pg
