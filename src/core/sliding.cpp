#include "core/sliding.h"

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/lookup.h"
#include "core/transform.h"

namespace rb {

namespace {

template <class T>
T take_last(Buffer<T>& stack) {
  const T last = stack.back();
  stack.resize(stack.size() - 1);
  return last;
}

}  // namespace

void SlidingWindow::Stack::replace_sum(std::optional<Blob> next) {
  if (sum) sum->release();
  sum = next;
}

void SlidingWindow::fold(Stack& stack, Op op, const Blob& set) const {
  host::check_interrupts();
  stack.replace_sum(combine(op, view(stack.total()), view(set)));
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
  if (!older_.batches.empty()) {
    if (op_ != Op::Xor) {
      Blob roomy = op_ == Op::Or ? combine(Op::AndNot, view(batch.set), view(older_.total()))
                                 : combine(Op::AndNot, view(older_.total()), view(batch.set));
      batch.set.release();
      batch.set = copy_of(view(roomy));
      roomy.release();
    }
    fold(older_, Op::Xor, batch.set);
  }
  older_.batches.push(batch);
}

void SlidingWindow::turn_over() {
  newer_.replace_sum({});
  while (!newer_.batches.empty()) push_older(take_last(newer_.batches));
}

void SlidingWindow::drop_from_oldest() {
  Batch oldest = take_last(older_.batches);
  if (older_.batches.size() <= 1) {
    older_.replace_sum({});
  } else {
    fold(older_, op_ == Op::Or ? Op::AndNot : Op::Xor, oldest.set);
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
  if (entered) newer_.batches.push(batch_of(entering_.span()));
  entering_.resize(0);
  while (leaving_ > 0) {
    if (older_.batches.empty()) turn_over();
    drop_from_oldest();
  }
  if (entered && newer_.batches.size() > 1) fold(newer_, op_, newer_.batches.back().set);
}

const Blob* SlidingWindow::only_total() const {
  if (older_.batches.empty()) return &newer_.total();
  return newer_.batches.empty() ? &older_.total() : nullptr;
}

uint64_t SlidingWindow::cardinality() const {
  if (const Blob* total = only_total()) return rb::cardinality(view(*total));
  return count_combined(op_, view(older_.total()), view(newer_.total()));
}

Blob SlidingWindow::result() const {
  if (const Blob* total = only_total()) return copy_of(view(*total));
  return combine(op_, view(older_.total()), view(newer_.total()));
}

}  // namespace rb
