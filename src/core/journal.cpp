#include "core/journal.h"

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/intake.h"
#include "core/measure.h"
#include "core/transform.h"

namespace rb {

namespace {

// A change that waits is copied, summed and applied, so a large one is better made at once.
constexpr size_t kMinBaseToChange = 8;

// What the host takes to keep a change, besides its bytes.
constexpr size_t kOverhead = 64;

// A result has room for what its operands might have given, and this one is here to stay.
Blob trimmed(Blob blob) {
  if (blob.size() >= blob.capacity() / 4) return blob;
  Blob copy(blob.size());
  copy.append(blob.bytes());
  blob.release();
  return copy;
}

}  // namespace

Journal::Journal(Blob base, Width width) : base_(trimmed(base).bytes(), width) {}

bool Journal::try_append(Op op, const Bitmap& change) {
  const size_t base_size = base_.source.size();
  const size_t change_bytes = change_bytes_ + change.source.size() + kOverhead;
  if ((op != op_ && length() > 0) || change.source.size() > base_size / kMinBaseToChange ||
      change_bytes > base_size) {
    return false;
  }
  // An error must come from the call that causes it, so a replay must find nothing damaged or too
  // large. It sums the changes and then applies the sum, and either step may add bytes.
  if (most_bytes_from(base_size + most_bytes_from(change_bytes)) > Blob::kMaxSize) return false;
  base_.verified = base_.verified || inspect(base_.source, base_.width).tidy;
  if (!base_.verified) return false;

  // Counted first, for an error strands the copy in the journal's memory.
  change_bytes_ = change_bytes;
  changes_.push(optimize(change));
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
