// Turns an ascending sequence of (key, container) into portable bytes.
#pragma once

#include "core/cursor.h"

namespace rb {

class Writer {
 public:
  // `expected_size` is a guess, which saves regrowing.
  explicit Writer(Width width, size_t expected_size = 0);

  // Keeps the container's kind. An empty one is left out.
  void append(Key key, Container container) {
    if (container.empty()) return;
    const bool runs = container.kind == Kind::Runs;
    add_entry(key, container.cardinality, runs);
    if (runs) out_.put(container.run_count);
    if (container.size() == sizeof(Low)) {
      out_.put(load<uint16_t>(container.data));
    } else {
      std::memcpy(out_.extend(container.size()), container.data, container.size());
    }
  }

  // Copies the cursor's containers below `end` as bytes, unread, and leaves it past them.
  void append_until(Cursor& cursor, Key end);

  Blob finish();

 private:
  struct Entry {
    Descriptor descriptor;
    uint32_t offset : 31;  // from the bucket's first container
    uint32_t runs : 1;
  };

  void add_entry(Key key, uint32_t cardinality, bool runs) {
    enter_bucket_of(key);
    if (entries_.size() % 256 == 255) host::check_interrupts();
    entries_.push({{static_cast<uint16_t>(key), static_cast<uint16_t>(cardinality - 1)},
                   static_cast<uint32_t>(out_.size() - bucket_start_),
                   runs});
    with_runs_ |= runs;
  }

  void enter_bucket_of(Key key) {
    if (key >> 16 != bucket_high_) [[unlikely]] {
      if (!entries_.empty()) close_bucket();
      bucket_high_ = key >> 16;
    }
  }

  void close_bucket();

  Blob out_;
  Width width_;
  BucketCount bucket_count_ = 0;

  // The open bucket's containers are in `out_`; its directory goes in front when it closes.
  Buffer<Entry> entries_;
  size_t bucket_start_ = 0;
  BucketHigh bucket_high_ = 0;
  bool with_runs_ = false;
};

// The set of one member, without a writer's overhead: loads make one for every row.
Blob singleton(Member member, Width width);

}  // namespace rb
