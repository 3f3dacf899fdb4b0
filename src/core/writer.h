// Turns an ascending sequence of (key, container) into portable bytes.
#pragma once

#include "core/cursor.h"

namespace rb {

// Scattered members are each alone in a container, and not worth a call.
inline void copy_container(uint8_t* to, Container container) {
  if (container.size() == sizeof(Low)) {
    store(to, load<uint16_t>(container.data));
  } else {
    std::memcpy(to, container.data, container.size());
  }
}

class Writer {
 public:
  // `expected_size` is a guess, which saves regrowing.
  explicit Writer(Width width, size_t expected_size = 0);

  // Before the first append: the first directory will be about like the one that `cursor` is in.
  // Where that is exactly so, the containers need not be moved to make room for it.
  void expect_directory_of(const Cursor& cursor);

  // Keeps the container's kind. An empty one is left out.
  void append(Key key, Container container) {
    if (container.empty()) return;
    const bool runs = container.kind == Kind::Runs;
    add_entry(key, container.cardinality, runs);
    if (runs) out_.put(container.run_count);
    copy_container(out_.extend(container.size()), container);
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
  size_t bucket_start_ = 0;  // of its containers
  size_t room_ = 0;          // left in front of them
  BucketHigh bucket_high_ = 0;
  bool with_runs_ = false;
};

// A guess at a large result's size, rounded up. Values that grow a little at a time then ask the
// allocator for the same block. It keeps free memory up to twice its largest block, which must
// cover the old value, the new and a copy, or else their pages are given back and faulted in again.
constexpr size_t rounded_size(size_t size) {
  constexpr size_t kLargestKept = size_t{30} << 20;
  if (size < (size_t{4} << 20) || size > kLargestKept) return size;
  return std::min(std::bit_ceil(size + size / 2), kLargestKept);
}

// The set of one container, without a writer's overhead.
Blob bitmap_of(Key key, Container container, Width width);

inline Blob singleton(Member member, Width width) {
  const Low value = low_of(member);
  return bitmap_of(key_of(member), Container::array({&value, 1}), width);
}

constexpr size_t singleton_size(Width width) { return first_bucket_at(width) + kLoneBucketSize; }

}  // namespace rb
