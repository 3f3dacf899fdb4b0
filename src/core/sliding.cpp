#include "core/sliding.h"

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/lookup.h"
#include "core/transform.h"

namespace rb {

namespace {

void discard(std::optional<Blob>& blob) {
  if (blob) blob->release();
  blob.reset();
}

template <class T>
T take_last(Buffer<T>& stack) {
  const T last = stack.back();
  stack.resize(stack.size() - 1);
  return last;
}

}  // namespace

void SlidingWindow::fold(std::optional<Blob>& sum, Op op, const Blob& set) const {
  host::check_interrupts();
  const Blob folded = sum ? combine(op, view(*sum), view(set)) : copy_of(view(set));
  discard(sum);
  sum = folded;
}

void SlidingWindow::push(const Bitmap& row) {
  entering_.push(optimize(row));
  ++size_;
}

SlidingWindow::Batch SlidingWindow::batch_of(std::span<const Blob> rows) const {
  if (rows.size() == 1) return {.set = rows.front()};
  Accumulator sum(op_, width_);
  for (const Blob& row : rows) {
    host::check_interrupts();
    sum.add(view(row));
  }
  Batch batch{.set = sum.finish()};
  batch.rows.reserve(rows.size());
  std::ranges::copy(rows, batch.rows.extend(rows.size()));
  return batch;
}

// The batch keeps the members that it toggles in the older sum.
void SlidingWindow::push_older(Batch batch) {
  if (older_sum_ && op_ != Op::Xor) {
    Blob roomy = op_ == Op::Or ? combine(Op::AndNot, view(batch.set), view(*older_sum_))
                               : combine(Op::AndNot, view(*older_sum_), view(batch.set));
    batch.set.release();
    batch.set = copy_of(view(roomy));
    roomy.release();
  }
  fold(older_sum_, Op::Xor, batch.set);
  older_.push(batch);
}

void SlidingWindow::turn_over() {
  discard(newer_sum_);
  while (!newer_.empty()) push_older(take_last(newer_));
}

void SlidingWindow::drop_from_oldest() {
  Batch oldest = take_last(older_);
  if (older_.empty()) {
    discard(older_sum_);
  } else {
    fold(older_sum_, op_ == Op::Or ? Op::AndNot : Op::Xor, oldest.set);
  }
  const size_t gone = std::min(leaving_, oldest.size());
  leaving_ -= gone;

  // Rows that stay go back as a half, a quarter and so on, which is cheap at any pace of leaving.
  std::span<Blob> rows = oldest.rows.span();
  while (rows.size() > gone) {
    const size_t middle = (gone + rows.size()) / 2;
    push_older(batch_of(rows.subspan(middle)));
    rows = rows.first(middle);
  }
  for (Blob& row : rows) row.release();
  oldest.rows.release();
  oldest.set.release();
}

void SlidingWindow::settle() {
  const bool entered = !entering_.empty();
  if (entered) newer_.push(batch_of(entering_.span()));
  entering_.resize(0);
  while (leaving_ > 0) {
    if (older_.empty()) turn_over();
    drop_from_oldest();
  }
  if (entered && !newer_.empty()) fold(newer_sum_, op_, newer_.back().set);
}

uint64_t SlidingWindow::cardinality() const {
  if (older_sum_ && newer_sum_) return count_combined(op_, view(*older_sum_), view(*newer_sum_));
  return rb::cardinality(view(older_sum_ ? *older_sum_ : *newer_sum_));
}

Blob SlidingWindow::result() const {
  if (older_sum_ && newer_sum_) return combine(op_, view(*older_sum_), view(*newer_sum_));
  return copy_of(view(older_sum_ ? *older_sum_ : *newer_sum_));
}

}  // namespace rb
