#include "core/cursor.h"

#include <algorithm>

#include "core/kernels.h"
#include "core/search.h"

namespace rb {

namespace {

constexpr uint32_t kMaxDirectoryCheckedByProbe = 64;

constexpr Problem kDisorderly =
    "Container keys are out of order, or offsets disagree with container sizes.";

}  // namespace

bool each_ascends(std::span<const Descriptor> descriptors, Values values) {
  if (values.size() == descriptors.size()) return true;
  uint32_t descents = kernels->count_descents(values);
  const Low* first = values.data();
  for (const Descriptor descriptor : descriptors.first(descriptors.size() - 1)) {
    first += descriptor.cardinality();
    descents -= first[0] <= first[-1];
  }
  return descents == 0;
}

[[gnu::flatten]] Cursor::Cursor(const Bitmap& bitmap) : bitmap_(bitmap) { start(); }

Cursor::Cursor(const Bitmap& bitmap, Probe probe)
    : bitmap_(bitmap), probing_(bitmap.source.in_memory()) {
  start();
  seek(probe.from);
}

void Cursor::start() {
  if (bitmap_.width == Width::Bits32) {
    open_bucket(0);
  } else {
    buckets_left_ = load<BucketCount>(bitmap_.source.keep(0, sizeof(BucketCount)));
    if (buckets_left_ == 0) return;
    open_wide_bucket(sizeof(BucketCount));
  }
  if (directory_.count == 0) {
    next_bucket();
  } else {
    key_ = bucket_key_ | directory_.descriptors[0].key;
  }
}

void Cursor::open_bucket(size_t at) {
  const Source& source = bitmap_.source;
  if (const Problem problem = read_directory(source, at, directory_)) fail_damaged(problem);
  bucket_start_ = at;
  index_ = 0;

  if (!directory_.offsets) {
    own_offsets_[0] = directory_.size;
    directory_.offsets = own_offsets_;
    for (uint32_t i = 0; i + 1 < directory_.count; ++i) {
      own_offsets_[i + 1] = own_offsets_[i] + stored_size(source, start_of(i), directory_, i);
    }
  }
  if (bitmap_.verified || directory_.count == 0) return;

  const bool unchecked =
      directory_.count == 1 || (probing_ && directory_.count > kMaxDirectoryCheckedByProbe);
  if (directory_.offsets[0] != directory_.size || !(unchecked || kernels->is_orderly(directory_))) {
    fail_damaged(kDisorderly);
  }
  const uint32_t last = directory_.count - 1;
  if (!source.holds(0, directory_.is_runs(last) ? start_of(last) : end_of(last))) {
    fail_damaged(kTruncated);
  }
}

void Cursor::open_wide_bucket(size_t at) {
  bucket_key_ = Key{load<BucketHigh>(bitmap_.source.read(at, sizeof(BucketHigh)))} << 16;
  --buckets_left_;
  open_bucket(at + sizeof(BucketHigh));
}

// From one lone member to the next, where no address has to wait for a load. Now and then it
// declines, so that the usual way looks for interrupts, or finds the end.
inline bool Cursor::step_to_lone_bucket() {
  if (buckets_left_ % 256 == 0 || directory_.size != sizeof(LoneDirectory) ||
      directory_.run_flags || directory_.descriptors[0].extra != 0) {
    return false;
  }
  const size_t at = bucket_start_ + kLoneBucketSize + sizeof(BucketHigh);
  if (!bitmap_.source.holds(at, 0)) return false;
  const Key key =
      Key{load<BucketHigh>(bitmap_.source.read(at - sizeof(BucketHigh), sizeof(BucketHigh)))} << 16;
  const Descriptor* descriptor = lone_descriptor(bitmap_.source, at);
  if (!descriptor || key <= bucket_key_) return false;

  own_descriptor_ = *descriptor;
  directory_.descriptors = &own_descriptor_;
  --buckets_left_;
  bucket_start_ = at;
  bucket_key_ = key;
  key_ = key | descriptor->key;
  return true;
}

void Cursor::next_bucket() {
  if (!step_to_lone_bucket()) open_next_bucket();
}

void Cursor::open_next_bucket() {
  while (buckets_left_ > 0) {
    if (buckets_left_ % 16 == 0 || directory_.count > 16) host::check_interrupts();
    const Key previous = bucket_key_;
    const uint32_t count = directory_.count;
    open_wide_bucket(count == 0 ? bucket_start_ + directory_.size : end_of(count - 1));
    if (bucket_key_ <= previous) fail_damaged(kUnsortedBuckets);
    if (directory_.count > 0) {
      key_ = bucket_key_ | directory_.descriptors[0].key;
      return;
    }
  }
  key_ = kEndKey;
}

Kind Cursor::kind() const {
  if (directory_.is_runs(index_)) return Kind::Runs;
  return kind_without_runs(cardinality());
}

void Cursor::check(Container container) const {
  if (const Problem problem = check_container(container)) fail_damaged(problem);
  if (container.kind == Kind::Runs &&
      start_of(index_) + size_as_runs(container.run_count) != end_of(index_)) {
    fail_damaged(kDisorderly);
  }
}

uint32_t Cursor::index_of(Key key) const {
  if (key - bucket_key_ >= kContainerSpan) return directory_.count;
  const auto low = static_cast<uint16_t>(key);

  // Keys rise by one at least, which bounds the answer; with no gaps, the bound is the answer.
  const uint32_t bound = std::min<Key>(index_ + (key - key_), directory_.count);
  if (directory_.descriptors[bound - 1].key < low) return bound;
  const std::span rest{directory_.descriptors + index_ + 1, directory_.descriptors + bound};
  if (rest.empty() || rest[0].key >= low) return index_ + 1;
  return index_ + 1 + count_leading(rest, [=](Descriptor other) { return other.key < low; });
}

void Cursor::seek_forward(Key key) {
  if (key == kEndKey) {
    key_ = kEndKey;
    return;
  }
  // The next container is the likeliest, and takes no search.
  next();
  if (key_ >= key) return;
  if (key - bucket_key_ >= kContainerSpan && !bitmap_.buckets.empty()) {
    const auto rest = bitmap_.buckets.last(buckets_left_);
    const size_t passed = count_leading(rest, [=](BucketMark at) { return at.high < key >> 16; });
    buckets_left_ -= passed;
    if (buckets_left_ == 0) {
      key_ = kEndKey;
      return;
    }
    open_wide_bucket(rest[passed].offset);
    move_to(0);
  }
  while (key_ < key) move_to(index_of(key));
}

uint64_t Cursor::count_until(Key key) {
  uint64_t count = 0;
  while (key_ < key) {
    const uint32_t end = index_of(key);
    count += directory_.count_members(index_, end);
    move_to(end);
  }
  return count;
}

void Cursor::seek_last() {
  if (!bitmap_.buckets.empty()) seek(Key{bitmap_.buckets.back().high} << 16);
  while (buckets_left_ > 0) {
    const size_t start = bucket_start_;
    next_bucket();
    if (done()) {  // only empty buckets followed
      open_wide_bucket(start - sizeof(BucketHigh));
      buckets_left_ = 0;
    }
  }
  move_to(directory_.count - 1);
}

}  // namespace rb
