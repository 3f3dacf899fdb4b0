// Stands in for a Writer in a dry run, so that a result past the limit is refused before its memory
// is taken. Only operands that pass the limit together are worth one.
#pragma once

#include <utility>

#include "core/cursor.h"

namespace rb {

class Measure {
 public:
  explicit Measure(Width width) : width_(width) {}

  void append(Key key, Container container) {
    if (container.empty()) return;
    if (open_.count > 0 && key >> 16 != bucket_high_) {
      size_ += sizeof(BucketHigh) + std::exchange(open_, {}).size();
    }
    bucket_high_ = key >> 16;
    ++open_.count;
    open_.with_runs |= container.kind == Kind::Runs;
    size_ += container.kind == Kind::Runs ? size_as_runs(container.run_count) : container.size();
    Blob::require_fit(first_bucket_at(width_) + size_ + open_.size());
  }

  void append_until(Cursor& cursor, Key end) {
    for (; cursor.key() < end; cursor.next()) append(cursor.key(), cursor.container());
  }

 private:
  Width width_;
  uint64_t size_ = 0;
  BucketHigh bucket_high_ = 0;
  DirectoryLayout open_{};
};

}  // namespace rb
