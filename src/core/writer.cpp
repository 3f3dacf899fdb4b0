#include "core/writer.h"

#include <algorithm>
#include <utility>

namespace rb {

namespace {

// A guess may be far too high, and past this size growing a block costs little beside filling it.
constexpr size_t kMaxGuess = size_t{256} << 20;

}  // namespace

Writer::Writer(Width width, size_t expected_size)
    : out_(std::clamp<size_t>(expected_size, 60, kMaxGuess)), width_(width) {
  if (width == Width::Bits64) out_.put(bucket_count_);
  bucket_start_ = out_.size();
  entries_.reserve(std::clamp<size_t>(expected_size / 8, 8, 512));
}

void Writer::expect_directory_of(const Cursor& cursor) {
  if (cursor.done()) return;
  room_ = cursor.directory_size() + (width_ == Width::Bits64 ? sizeof(BucketHigh) : 0);
  out_.extend(room_);
  bucket_start_ = out_.size();
}

void Writer::append_until(Cursor& cursor, Key end) {
  cursor.pass_until(end, [&](const Stretch& stretch) {
    enter_bucket_of(stretch.first_key);
    const Directory& directory = stretch.directory;
    const uint32_t rebase = out_.size() - bucket_start_ - directory.offsets[stretch.begin];

    Entry* entry = entries_.extend(stretch.count());
    for (uint32_t i = stretch.begin; i < stretch.end; ++i) {
      *entry++ = {directory.descriptors[i], directory.offsets[i] + rebase, directory.is_runs(i)};
      with_runs_ |= directory.is_runs(i);
    }
    cursor.source().copy(stretch.offset, stretch.size, out_.extend(stretch.size));
  });
}

void Writer::close_bucket() {
  const DirectoryLayout layout{static_cast<uint32_t>(entries_.size()), with_runs_};
  const size_t prefix = width_ == Width::Bits64 ? sizeof(BucketHigh) : 0;
  const size_t payload = out_.size() - bucket_start_;
  const size_t start = bucket_start_ - std::exchange(room_, 0) + prefix;
  const size_t end = start + layout.size() + payload;

  if (end > out_.size()) out_.extend(end - out_.size());
  uint8_t* bucket = out_.data() + start;
  if (start + layout.size() != bucket_start_) {
    move_bytes(bucket + layout.size(), out_.data() + bucket_start_, payload);
  }
  out_.truncate(end);
  if (prefix != 0) store(bucket - prefix, bucket_high_);

  if (with_runs_) {
    store<uint32_t>(bucket, kCookieWithRuns | (layout.count - 1) << 16);
    std::fill(bucket + 4, bucket + layout.descriptors(), 0);
    for (uint32_t i = 0; i < layout.count; ++i) bucket[4 + i / 8] |= entries_[i].runs << (i % 8);
  } else {
    store(bucket, kCookieWithoutRuns | uint64_t{layout.count} << 32);
  }
  auto* descriptor = reinterpret_cast<Descriptor*>(bucket + layout.descriptors());
  for (const Entry& entry : entries_.span()) *descriptor++ = entry.descriptor;
  if (layout.has_offsets()) {
    auto* offset = reinterpret_cast<Unaligned<uint32_t>*>(bucket + layout.offsets());
    for (const Entry& entry : entries_.span()) *offset++ = layout.size() + entry.offset;
  }

  if (++bucket_count_ % 16 == 0) host::check_interrupts();
  bucket_start_ = out_.size();
  entries_.resize(0);
  with_runs_ = false;
}

Blob Writer::finish() {
  if (!entries_.empty() || width_ == Width::Bits32) close_bucket();
  out_.truncate(out_.size() - room_);
  if (width_ == Width::Bits64) store(out_.data(), bucket_count_);
  entries_.release();
  return out_;
}

namespace {

Blob bitmap_of_runs(Key key, Container container, Width width) {
  Writer writer(width, container.size() + 32);
  writer.append(key, container);
  return writer.finish();
}

// With one variable to return, the blob is built in place. A copy would stall on its fresh fields.
Blob bitmap_without_runs(Key key, Container container, Width width) {
  const size_t size = container.empty()
                          ? sizeof(uint64_t)
                          : first_bucket_at(width) + sizeof(LoneDirectory) + container.size();
  Blob blob(size);
  uint8_t* bytes = blob.extend(size);
  if (container.empty()) {
    store(bytes, empty_bytes(width));
    return blob;
  }
  uint8_t* bucket = bytes + first_bucket_at(width);
  if (width == Width::Bits64) {
    store<BucketCount>(bytes, 1);
    store<BucketHigh>(bucket - sizeof(BucketHigh), key >> 16);
  }
  *reinterpret_cast<LoneDirectory*>(bucket) =
      LoneDirectory::of({low_of(key), static_cast<uint16_t>(container.cardinality - 1)});
  copy_container(bucket + sizeof(LoneDirectory), container);
  return blob;
}

}  // namespace

Blob bitmap_of(Key key, Container container, Width width) {
  return container.kind == Kind::Runs ? bitmap_of_runs(key, container, width)
                                      : bitmap_without_runs(key, container, width);
}

}  // namespace rb
