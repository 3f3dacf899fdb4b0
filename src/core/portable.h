// The layout of the portable Roaring format (RoaringFormatSpec).
//
// A 32-bit bitmap is one bucket: a directory, then its containers. A 64-bit bitmap is a count,
// then for each bucket the high half of its members and the bucket.
#pragma once

#include "core/container.h"
#include "core/member.h"
#include "core/source.h"

namespace rb {

constexpr uint32_t kCookieWithoutRuns = 12346;
constexpr uint16_t kCookieWithRuns = 12347;

using BucketCount = uint64_t;
using BucketHigh = uint32_t;

constexpr Problem kUnsortedBuckets = "The buckets of a 64-bit bitmap are repeated or out of order.";

constexpr size_t first_bucket_at(Width width) {
  return width == Width::Bits64 ? sizeof(BucketCount) + sizeof(BucketHigh) : 0;
}

// The eight bytes of the empty set: no containers, or no buckets.
constexpr uint64_t empty_bytes(Width width) {
  return width == Width::Bits64 ? 0 : kCookieWithoutRuns;
}

struct Descriptor {
  Low key;
  Low extra;  // the cardinality less one

  uint32_t cardinality() const { return extra + 1U; }
};

// Where the parts of a directory lie, from the start of its bucket.
struct DirectoryLayout {
  uint32_t count;
  bool with_runs;

  constexpr bool has_offsets() const { return !with_runs || count >= 4; }
  constexpr uint32_t descriptors() const { return with_runs ? 4 + (count + 7) / 8 : 8; }
  constexpr uint32_t offsets() const { return descriptors() + 4 * count; }
  constexpr uint32_t size() const { return offsets() + (has_offsets() ? 4 * count : 0); }
};

struct Directory {
  uint32_t count = 0;
  uint32_t size = 0;
  const uint8_t* run_flags = nullptr;  // null under the cookie without runs
  const Descriptor* descriptors = nullptr;
  const Unaligned<uint32_t>* offsets = nullptr;  // null where the format leaves them out

  bool is_runs(uint32_t index) const {
    return run_flags && (run_flags[index / 8] >> (index % 8) & 1) != 0;
  }

  uint64_t count_members(uint32_t begin, uint32_t end) const {
    uint32_t extra = 0;
    for (size_t i = begin; i < end; ++i) extra += load<uint32_t>(descriptors + i) >> 16;
    return uint64_t{extra} + (end - begin);
  }
};

// Checks only that the directory is all there. It points into what `source` keeps.
inline Problem read_directory(const Source& source, size_t at, Directory& directory) {
  constexpr size_t kShortestBucket = 8;
  if (!source.holds(at, kShortestBucket)) return kTruncated;
  const uint8_t* bytes = source.keep(at, kShortestBucket);

  DirectoryLayout layout{load<uint32_t>(bytes + 4), false};
  if (load<uint16_t>(bytes) == kCookieWithRuns) {
    layout = {load<uint16_t>(bytes + 2) + 1U, true};
  } else if (load<uint32_t>(bytes) != kCookieWithoutRuns) {
    return "The Roaring cookie (3a30 or 3b30) is missing.";
  } else if (layout.count > kContainerSpan) {
    return "The header claims more than 65536 containers.";
  }
  if (!source.holds(at, layout.size())) return kTruncated;

  bytes = source.keep(at, layout.size());
  directory = {
      .count = layout.count,
      .size = layout.size(),
      .run_flags = layout.with_runs ? bytes + 4 : nullptr,
      .descriptors = reinterpret_cast<const Descriptor*>(bytes + layout.descriptors()),
      .offsets = layout.has_offsets()
                     ? reinterpret_cast<const Unaligned<uint32_t>*>(bytes + layout.offsets())
                     : nullptr,
  };
  return nullptr;
}

// The directory of a bucket that has one container, not of runs.
struct LoneDirectory {
  Unaligned<uint64_t> cookie_and_count;
  Descriptor descriptor;
  Unaligned<uint32_t> offset;

  static constexpr uint64_t kCookieAndCount = kCookieWithoutRuns | uint64_t{1} << 32;

  static LoneDirectory of(Descriptor descriptor) {
    return {kCookieAndCount, descriptor, sizeof(LoneDirectory)};
  }
  bool is_sound() const {
    return cookie_and_count == kCookieAndCount && offset == sizeof(LoneDirectory);
  }
};
static_assert(sizeof(LoneDirectory) == DirectoryLayout{1, false}.size());

// Scattered 64-bit ids make a bucket of each member, and those are recognized at a glance.
constexpr uint32_t kLoneBucketSize = sizeof(LoneDirectory) + sizeof(Low);

// The descriptor, if the bucket at `at` is such a one. Valid until the next read.
inline const Descriptor* lone_descriptor(const Source& source, size_t at) {
  if (!source.holds(at, kLoneBucketSize)) return nullptr;
  const auto* lone = reinterpret_cast<const LoneDirectory*>(source.read(at, sizeof(LoneDirectory)));
  return lone->is_sound() && lone->descriptor.extra == 0 ? &lone->descriptor : nullptr;
}

// How many bytes the container at `at` takes.
inline uint32_t stored_size(const Source& source, size_t at, const Directory& directory,
                            uint32_t index) {
  return directory.is_runs(index) ? size_as_runs(load<uint16_t>(source.read(at, 2)))
                                  : size_without_runs(directory.descriptors[index].cardinality());
}

// The container at `at`, unchecked but for its bounds, and valid until the next read.
inline Container stored_container(const Source& source, size_t at, const Directory& directory,
                                  uint32_t index) {
  static_assert(size_as_runs(UINT16_MAX) <= Source::kWindowSize);
  const uint32_t cardinality = directory.descriptors[index].cardinality();
  const uint32_t size = stored_size(source, at, directory, index);
  const uint8_t* data = source.read(at, size);
  if (directory.is_runs(index)) {
    return {data + 2, cardinality, static_cast<uint16_t>(size / 4), Kind::Runs};
  }
  return {data, cardinality, 0, kind_without_runs(cardinality)};
}

}  // namespace rb
