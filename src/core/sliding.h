// The union, symmetric difference or intersection of a queue of bitmaps: a sliding window.
#pragma once

#include <optional>

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

// Two stacks, for a constant number of merges per row. Newer rows are folded as they come. When
// the older rows run out, the newer ones are folded again from the last to the first, and each
// keeps only what it changed, so that memory stays within the size of the frame's rows.
class SlidingWindow {
 public:
  SlidingWindow(Op op, Width width) : op_(op), width_(width) {}

  bool empty() const { return older_changes_.empty() && newer_rows_.empty(); }

  void push(const Bitmap& row);
  void pop();

  // Not for an empty window.
  uint64_t cardinality() const;
  Blob result() const;

 private:
  Bitmap view(const Blob& blob) const { return {blob.bytes(), width_}; }
  void fold(std::optional<Blob>& sum, Op op, const Bitmap& bitmap) const;
  Blob change_by(const Blob& row) const;
  void turn_over();

  Op op_;
  Width width_;
  Buffer<Blob> older_changes_;  // the oldest row's is last
  Buffer<Blob> newer_rows_;
  std::optional<Blob> older_sum_;
  std::optional<Blob> newer_sum_;
};

}  // namespace rb
