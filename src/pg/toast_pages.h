// The pages that hold a stretch of a TOASTed value, in order: by a guess, or by the index.
#pragma once

#include "pg/compat.h"

extern "C" {
#include <access/genam.h>
#include <storage/buf.h>
}

namespace rb::pg {

// So many chunks fill a page.
constexpr size_t kChunksPerPage = 4;

// The numbers of the first and the last chunk wanted.
struct Chunks {
  Oid value_id;
  size_t first;
  size_t last;
};

struct PinnedPage {
  ::Buffer buffer = InvalidBuffer;
  OffsetNumber first_item = FirstOffsetNumber;  // the chunk that is due is here or further on
  bool indexed = false;                         // the index says that it is here

  explicit operator bool() const { return buffer != InvalidBuffer; }
};

// A value is mostly written to consecutive pages, so the place of one chunk tells those of the
// rest.
class GuessedPages {
 public:
  GuessedPages(Relation table, const Chunks& chunks);
  PinnedPage next();

  // Notes where a chunk was found, for later guesses in this process.
  static void learn(Relation table, Oid value_id, size_t chunk, ItemPointerData place);

 private:
  Relation table_;
  BlockNumber block_ = InvalidBlockNumber;
  OffsetNumber first_item_ = FirstOffsetNumber;
  BlockNumber table_size_ = 0;  // until it is needed
};

class IndexedPages {
 public:
  IndexedPages(Relation table, const Chunks& chunks, Snapshot snapshot);
  PinnedPage next();
  void close();

 private:
  Relation table_;
  Relation* indexes_ = nullptr;
  int index_count_ = 0;
  SysScanDesc scan_;
  BlockNumber block_ = InvalidBlockNumber;
  bool done_ = false;
};

}  // namespace rb::pg
