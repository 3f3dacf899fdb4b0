#include "core/sliding.h"

#include "core/algebra.h"
#include "core/lookup.h"
#include "core/transform.h"

namespace rb {

namespace {

void discard(std::optional<Blob>& blob) {
  if (blob) blob->release();
  blob.reset();
}

}  // namespace

void SlidingWindow::fold(std::optional<Blob>& sum, Op op, const Bitmap& bitmap) const {
  const Blob folded = sum ? combine(op, view(*sum), bitmap) : copy_of(bitmap);
  discard(sum);
  sum = folded;
}

void SlidingWindow::push(const Bitmap& row) {
  newer_rows_.push(copy_of(row));
  fold(newer_sum_, op_, view(newer_rows_.back()));
}

// The members that folding `row` into the older sum would toggle.
Blob SlidingWindow::change_by(const Blob& row) const {
  if (!older_sum_ || op_ == Op::Xor) return copy_of(view(row));
  Blob roomy = op_ == Op::Or ? combine(Op::AndNot, view(row), view(*older_sum_))
                             : combine(Op::AndNot, view(*older_sum_), view(row));
  const Blob exact = copy_of(view(roomy));
  roomy.release();
  return exact;
}

void SlidingWindow::turn_over() {
  discard(newer_sum_);
  for (size_t i = newer_rows_.size(); i-- > 0;) {
    older_changes_.push(change_by(newer_rows_[i]));
    newer_rows_[i].release();
    fold(older_sum_, Op::Xor, view(older_changes_.back()));
  }
  newer_rows_.resize(0);
}

void SlidingWindow::pop() {
  if (older_changes_.empty()) turn_over();
  if (older_changes_.size() == 1) {
    discard(older_sum_);
  } else {
    fold(older_sum_, op_ == Op::Or ? Op::AndNot : Op::Xor, view(older_changes_.back()));
  }
  older_changes_.back().release();
  older_changes_.resize(older_changes_.size() - 1);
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
