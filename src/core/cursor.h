// Walks a bitmap as an ascending sequence of (key, container).
//
// This is the one place that makes views of stored bytes. It checks whatever it hands out, and
// reads no container that is not asked for.
#pragma once

#include "core/bitmap.h"

namespace rb {

// Neighbouring containers of one bucket, unread.
struct Stretch {
  Key first_key;
  const Directory& directory;
  uint32_t begin;  // in the directory
  uint32_t end;
  size_t offset;  // in the source
  size_t size;

  uint32_t count() const { return end - begin; }
};

// Neighbouring arrays of one bucket. Taken one by one, each would cost more than its values do.
struct ShortArrays {
  static constexpr uint32_t kMinCount = 8;
  static constexpr uint32_t kMaxCount = 64;
  static constexpr uint32_t kMaxMeanLength = 24;

  Key bucket_key;
  std::span<const Descriptor> descriptors;
  Values values;  // of all, end to end

  explicit operator bool() const { return !descriptors.empty(); }
};

// Whether `values`, which are those of the arrays described, descend only between two of them.
bool each_ascends(std::span<const Descriptor> descriptors, Values values);

class Cursor {
 public:
  explicit Cursor(const Bitmap& bitmap);

  // Starts at the first key from `from` on, to look at that container alone. In memory this takes
  // logarithmic time, for it leaves the rest of a long directory unchecked.
  struct Probe {
    Key from;
  };
  Cursor(const Bitmap& bitmap, Probe probe);

  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  bool done() const { return key_ == kEndKey; }
  Key key() const { return key_; }
  uint32_t cardinality() const { return directory_.descriptors[index_].cardinality(); }
  Kind kind() const;
  const Source& source() const { return bitmap_.source; }
  uint32_t directory_size() const { return directory_.size; }

  // Valid until the cursor moves.
  Container container() const {
    const Container found = stored_container(bitmap_.source, start_of(index_), directory_, index_);
    if (!bitmap_.verified && (found.cardinality > 1 || found.kind == Kind::Runs)) check(found);
    return found;
  }

  // The containers from this one on, or none if they are not such. Valid until the cursor moves.
  ShortArrays short_arrays() const {
    const uint32_t count = std::min(directory_.count - index_, ShortArrays::kMaxCount);
    if (count < ShortArrays::kMinCount || directory_.run_flags) return {};
    const size_t size = end_of(index_ + count - 1) - start_of(index_);
    if (size > count * ShortArrays::kMaxMeanLength * sizeof(Low)) return {};

    const auto* first = reinterpret_cast<const Low*>(bitmap_.source.read(start_of(index_), size));
    const ShortArrays arrays{
        bucket_key_, {directory_.descriptors + index_, count}, {first, size / sizeof(Low)}};
    return bitmap_.verified || each_ascends(arrays.descriptors, arrays.values) ? arrays
                                                                               : ShortArrays{};
  }

  void next() { move_to(index_ + 1); }
  void pass(const ShortArrays& arrays) {
    host::check_interrupts();
    move_to(index_ + arrays.descriptors.size());
  }

  // Moves on to the first key that is not below `key`.
  void seek(Key key) {
    if (key > key_) seek_forward(key);
  }

  // The same, and returns how many members it passed. It reads only directories.
  uint64_t count_until(Key key);

  // The same, and shows `visit` each Stretch that it passes.
  template <class Visit>
  void pass_until(Key key, Visit visit) {
    while (key_ < key) {
      const uint32_t end = index_of(key);
      const size_t offset = start_of(index_);
      visit(Stretch{key_, directory_, index_, end, offset, end_of(end - 1) - offset});
      move_to(end);
    }
  }

  // Moves on to the last container, from one that is not past it.
  void seek_last();

 private:
  friend Buffer<BucketMark> prepare(Bitmap& bitmap);

  size_t start_of(uint32_t index) const { return bucket_start_ + directory_.offsets[index]; }
  size_t end_of(uint32_t index) const {
    if (index + 1 < directory_.count) return start_of(index + 1);
    return start_of(index) + stored_size(bitmap_.source, start_of(index), directory_, index);
  }

  void move_to(uint32_t index) {
    if (index >= directory_.count) [[unlikely]] {
      next_bucket();
      return;
    }
    if (index % 256 == 0) [[unlikely]] {
      host::check_interrupts();
    }
    index_ = index;
    key_ = bucket_key_ | directory_.descriptors[index].key;
  }

  // The first index of this bucket whose key is not below `key`, which is past the current one.
  uint32_t index_of(Key key) const;

  void start();
  void open_bucket(size_t at);
  void open_wide_bucket(size_t at);
  [[gnu::noinline]] void next_bucket();
  bool step_to_lone_bucket();
  [[gnu::noinline]] void open_next_bucket();
  void seek_forward(Key key);
  void check(Container container) const;

  const Bitmap& bitmap_;
  Key key_ = kEndKey;
  uint32_t index_ = 0;
  bool probing_ = false;

  Directory directory_;
  Descriptor own_descriptor_;
  Unaligned<uint32_t> own_offsets_[3];
  size_t bucket_start_ = 0;
  Key bucket_key_ = 0;
  uint64_t buckets_left_ = 0;
};

}  // namespace rb
