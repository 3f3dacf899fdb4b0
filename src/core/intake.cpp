#include "core/intake.h"

#include "core/kernels.h"

namespace rb {

namespace {

// Calls `visit(low_key, container)` in stored order, without relying on the offsets.
template <class Visit>
[[gnu::noinline]] Inspection scan_bucket(const Source& source, size_t start, Visit visit) {
  Directory directory;
  if (const Problem problem = read_directory(source, start, directory)) return {problem};

  size_t at = start + directory.size;
  bool tidy = true;
  bool found_runs = false;
  for (uint32_t i = 0; i < directory.count; ++i) {
    if (i % 256 == 0) host::check_interrupts();
    const uint16_t key = directory.descriptors[i].key;
    if (i > 0 && key <= directory.descriptors[i - 1].key) {
      return {"Container keys are repeated or out of order."};
    }
    if (!source.holds(at, sizeof(Low))) return {kTruncated};
    const uint32_t size = stored_size(source, at, directory, i);
    if (!source.holds(at, size)) return {kTruncated};

    Container container = stored_container(source, at, directory, i);
    if (container.kind == Kind::Runs) {
      found_runs = true;
      container.cardinality = count_values(container.runs());
      tidy &= container.cardinality == directory.descriptors[i].cardinality();
    }
    if (const Problem problem = visit(key, container)) return {problem};
    tidy &= !directory.offsets || directory.offsets[i] == at - start;
    at += size;
  }
  for (uint32_t i = directory.count; i % 8 != 0; ++i) tidy &= !directory.is_runs(i);
  return {nullptr, at, tidy && found_runs == (directory.run_flags != nullptr)};
}

// Where a sound and tidy bucket of short arrays ends; 0 for any other. Scattered ids make a
// container or a bucket of each member, and this spends next to nothing on those.
[[gnu::always_inline]] inline size_t end_of_plain_bucket(const Source& source, size_t start) {
  if (lone_descriptor(source, start)) return start + kLoneBucketSize;
  Directory directory;
  if (read_directory(source, start, directory) || directory.run_flags || directory.count == 0 ||
      directory.offsets[0] != directory.size ||
      (directory.count > 1 && !kernels->is_orderly(directory))) {
    return 0;
  }
  const uint32_t last = directory.count - 1;
  const size_t end = start + directory.offsets[last] +
                     size_without_runs(directory.descriptors[last].cardinality());
  if (!source.holds(0, end)) return 0;

  const size_t count = (end - start - directory.size) / sizeof(Low);
  if (count == directory.count) return end;
  if (count > kContainerSpan || count != directory.count_members(0, directory.count)) return 0;
  const uint8_t* values = source.read(start + directory.size, count * sizeof(Low));
  return each_ascends({directory.descriptors, directory.count},
                      {reinterpret_cast<const Low*>(values), count})
             ? end
             : 0;
}

[[gnu::always_inline]] inline Inspection inspect_bucket(const Source& source, size_t at) {
  if (const size_t end = end_of_plain_bucket(source, at)) return {nullptr, end, true};
  return scan_bucket(source, at, [](Key, Container found) { return check_container(found); });
}

Inspection inspect_buckets(const Source& source, size_t at) {
  if (!source.holds(at, sizeof(BucketCount))) return {kTruncated};
  const auto count = load<BucketCount>(source.read(at, sizeof(BucketCount)));
  at += sizeof(BucketCount);

  bool tidy = true;
  bool unsigned_order = true;
  bool signed_order = true;
  for (BucketCount i = 0, previous = 0; i < count; ++i) {
    if (i % 64 == 0) host::check_interrupts();
    if (!source.holds(at, sizeof(BucketHigh))) return {kTruncated};
    const auto high = load<BucketHigh>(source.read(at, sizeof(BucketHigh)));
    at += sizeof(BucketHigh);

    const Inspection bucket = inspect_bucket(source, at);
    if (bucket.problem) return bucket;
    unsigned_order &= i == 0 || high > previous;
    signed_order &= i == 0 || static_cast<int32_t>(high) > static_cast<int32_t>(previous);
    if (!unsigned_order && !signed_order) return {kUnsortedBuckets};

    tidy &= bucket.tidy && bucket.end - at > DirectoryLayout{0, false}.size();
    previous = high;
    at = bucket.end;
  }
  return {nullptr, at, tidy && unsigned_order};
}

// With no writer, only finds the end.
size_t copy_bucket(Writer* writer, BucketHigh high, const Source& source, size_t at) {
  const auto copy = [=](Key low, Container container) -> Problem {
    if (writer) writer->append(Key{high} << 16 | low, container);
    return nullptr;
  };
  return scan_bucket(source, at, copy).end;
}

}  // namespace

Inspection inspect(const Source& source, Width width, size_t at) {
  return width == Width::Bits64 ? inspect_buckets(source, at) : inspect_bucket(source, at);
}

void append_bucket(Writer& writer, BucketHigh high, const Source& source, size_t at) {
  copy_bucket(&writer, high, source, at);
}

Blob tidy_copy(const Source& source, Width width, size_t at) {
  Writer writer(width, source.size() - at);
  if (width == Width::Bits32) {
    append_bucket(writer, 0, source, at);
    return writer.finish();
  }
  // One pass for each sign puts either order right.
  const auto count = load<BucketCount>(source.read(at, sizeof(BucketCount)));
  for (const BucketHigh sign : {0, 1}) {
    size_t next = at + sizeof(BucketCount);
    for (BucketCount i = 0; i < count; ++i) {
      if (i % 1024 == 0) host::check_interrupts();
      const auto high = load<BucketHigh>(source.read(next, sizeof(BucketHigh)));
      next = copy_bucket(high >> 31 == sign ? &writer : nullptr, high, source, next + sizeof high);
    }
  }
  return writer.finish();
}

}  // namespace rb
