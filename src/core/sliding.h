// The union, symmetric difference or intersection of a queue of bitmaps: a sliding window.
#pragma once

#include <optional>

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

// Rows that enter between two results, such as the events of one day, make a batch. Batches go
// through two stacks, for a constant number of merges each. Newer ones are folded as they come.
// When the older ones run out, the newer are folded again from the last to the first, and each
// keeps only what it changed, so that memory stays in proportion to the frame's rows.
class SlidingWindow {
 public:
  SlidingWindow(Op op, Width width) : op_(op), width_(width) {}

  bool empty() const { return size_ == 0; }

  void push(const Bitmap& row);

  // This, cardinality() and result() are not for an empty window.
  void pop() { --size_, ++leaving_; }

  // Does the work that pushing and popping put off. cardinality() and result() need that, and then
  // allocate nothing that the window keeps.
  void settle();
  uint64_t cardinality() const;
  Blob result() const;

 private:
  struct Batch {
    Blob set;           // of all its rows; among the older batches, only what that changed
    Buffer<Blob> rows;  // if there are several, in case only some of them leave

    size_t size() const { return std::max<size_t>(rows.size(), 1); }
  };

  struct Stack {
    Buffer<Batch> batches;
    std::optional<Blob> sum;  // of two batches or more

    const Blob& total() const { return sum ? *sum : batches[0].set; }
    void replace_sum(std::optional<Blob> next);
  };

  // Rows are checked as they enter, and all else is made from them.
  Bitmap view(const Blob& blob) const {
    Bitmap bitmap(blob.bytes(), width_);
    bitmap.verified = true;
    return bitmap;
  }

  void fold(Stack& stack, Op op, const Blob& set) const;
  Batch batch_of(std::span<const Blob> rows) const;
  void push_older(Batch batch);
  void turn_over();
  void drop_from_oldest();
  const Blob* only_total() const;  // null if both stacks have batches

  Op op_;
  Width width_;
  size_t size_ = 0;
  size_t leaving_ = 0;
  Buffer<Blob> entering_;
  Stack newer_;
  Stack older_;  // the oldest is last
};

}  // namespace rb
