#include "core/journal.h"

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/intake.h"
#include "core/measure.h"
#include "core/transform.h"

namespace rb {

namespace {

// A change is handled three times over, which one of a larger share of the base does not repay.
constexpr size_t kMinBaseToChange = 8;

// What the host takes to keep a change, besides its bytes.
constexpr size_t kOverhead = 64;

}  // namespace

bool Journal::try_append(Op op, const Bitmap& change) {
  const size_t base_size = base_.source.size();
  const size_t change_bytes = change_bytes_ + change.source.size() + kOverhead;
  if ((op != op_ && length() > 0) || change.source.size() > base_size / kMinBaseToChange ||
      change_bytes > base_size) {
    return false;
  }
  // An error must come from the call that causes it, so a replay may find nothing damaged or too
  // large. It takes two operations.
  if (most_bytes_from(base_size + most_bytes_from(change_bytes)) > Blob::kMaxSize) return false;
  base_.verified = base_.verified || inspect(base_.source, base_.width).tidy;
  if (!base_.verified) return false;

  changes_.push(optimize(change));
  change_bytes_ = change_bytes;
  op_ = op;
  return true;
}

Journal Journal::replay(size_t length) const {
  Journal next(apply(length), base_.width);
  next.base_.verified = true;
  return next;
}

Blob Journal::apply(size_t length) const {
  if (length == 1) return combine(op_, base_, {changes_[0].bytes(), base_.width});
  Accumulator sum(op_ == Op::Xor ? Op::Xor : Op::Or, base_.width);
  for (const Blob& change : changes_.span().first(length)) {
    host::check_interrupts();
    sum.add({change.bytes(), base_.width});
  }
  Blob all = sum.finish();
  const Blob result = combine(op_, base_, {all.bytes(), base_.width});
  all.release();
  return result;
}

}  // namespace rb
