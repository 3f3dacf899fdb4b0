#include "core/writer.h"

#include <algorithm>

namespace rb {

namespace {

// Past this size the allocator grows a block by remapping it, so a guess gains nothing.
constexpr size_t kMaxGuess = size_t{30} << 20;

}  // namespace

Writer::Writer(Width width, size_t expected_size)
    : out_(std::clamp<size_t>(expected_size, 60, kMaxGuess)), width_(width) {
  if (width == Width::Bits64) out_.put(bucket_count_);
  bucket_start_ = out_.size();
}

void Writer::append_until(Cursor& cursor, Key end) {
  while (cursor.key() < end) {
    enter_bucket_of(cursor.key());
    const Directory& directory = cursor.directory_;
    const uint32_t first = cursor.index_;
    const uint32_t stop = cursor.index_of(end);
    const uint32_t rebase = out_.size() - bucket_start_ - directory.offsets[first];

    Entry* entry = entries_.extend(stop - first);
    for (uint32_t i = first; i < stop; ++i) {
      *entry++ = {directory.descriptors[i], directory.offsets[i] + rebase, directory.is_runs(i)};
      with_runs_ |= directory.is_runs(i);
    }
    const size_t from = cursor.start_of(first);
    const size_t size = cursor.end_of(stop - 1) - from;
    cursor.bitmap_.source.copy(from, size, out_.extend(size));
    cursor.move_to(stop);
  }
}

void Writer::close_bucket() {
  const DirectoryLayout layout{static_cast<uint32_t>(entries_.size()), with_runs_};
  const size_t prefix = width_ == Width::Bits64 ? sizeof(BucketHigh) : 0;
  const size_t payload = out_.size() - bucket_start_;

  out_.extend(prefix + layout.size());
  uint8_t* bucket = out_.data() + bucket_start_ + prefix;
  move_bytes(bucket + layout.size(), bucket - prefix, payload);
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
  if (width_ == Width::Bits64) store(out_.data(), bucket_count_);
  entries_.release();
  return out_;
}

Blob singleton(Member member, Width width) {
  constexpr DirectoryLayout kLayout{1, false};
  Blob blob(sizeof(BucketCount) + sizeof(BucketHigh) + kLayout.size() + sizeof(Low));
  if (width == Width::Bits64) {
    blob.put<BucketCount>(1);
    blob.put<BucketHigh>(member >> 32);
  }
  blob.put(kCookieWithoutRuns);
  blob.put(kLayout.count);
  blob.put<uint32_t>(low_of(key_of(member)));
  blob.put(kLayout.size());
  blob.put(low_of(member));
  return blob;
}

}  // namespace rb
