// Dry runs, so that a result past the limit is refused before its memory is taken.
#pragma once

#include <utility>

#include "core/operation.h"
#include "core/writer.h"

namespace rb {

// Stands in for a Writer.
class Measure {
 public:
  explicit Measure(Width width) : width_(width) {}

  void expect_directory_of(const Cursor& /*cursor*/) {}

  void append(Key key, Container container) {
    if (container.empty()) return;
    const bool runs = container.kind == Kind::Runs;
    add(key, 1, runs ? size_as_runs(container.run_count) : container.size(), runs);
  }

  void append_until(Cursor& cursor, Key end) {
    cursor.pass_until(end, [&](const Stretch& stretch) {
      bool runs = false;
      for (uint32_t i = stretch.begin; i < stretch.end && !runs; ++i) {
        runs = stretch.directory.is_runs(i);
      }
      add(stretch.first_key, stretch.count(), stretch.size, runs);
    });
  }

  // Once there is a container.
  uint64_t size() const { return first_bucket_at(width_) + closed_size_ + open_.size(); }

 private:
  // Containers of one bucket.
  void add(Key key, uint32_t count, size_t bytes, bool runs) {
    if (++steps_ % 256 == 0) host::check_interrupts();
    if (open_.count > 0 && key >> 16 != bucket_high_) {
      closed_size_ += sizeof(BucketHigh) + std::exchange(open_, {}).size();
    }
    bucket_high_ = key >> 16;
    open_.count += count;
    open_.with_runs |= runs;
    closed_size_ += bytes;
    Blob::require_fit(size());
  }

  Width width_;
  uint64_t closed_size_ = 0;  // all but the open bucket's directory
  BucketHigh bucket_high_ = 0;
  DirectoryLayout open_{};
  uint32_t steps_ = 0;
};

struct ResultSize {
  size_t expected;
  uint64_t most;
};

// The bitmap that `write(writer)` makes. If it may be too large, `write(measure)` comes first.
template <class Write>
Blob build_within_limit(Width width, ResultSize size, Write write) {
  if (size.most > Blob::kMaxSize) [[unlikely]] {
    Measure measure(width);
    write(measure);
  }
  Writer writer(width, size.expected);
  write(writer);
  return writer.finish();
}

constexpr size_t expected_size(Op op, size_t left, size_t right) {
  if (op == Op::And) return std::min(left, right);
  return op == Op::AndNot ? left : left + right;
}

// No operation makes more of its operands' bytes than this: an array may turn into as many runs.
constexpr uint64_t most_bytes_from(uint64_t operand_bytes) { return 2 * operand_bytes; }

}  // namespace rb
