// A set, and small changes to it that are put off until there are enough to repay a new copy.
#pragma once

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

// Changes are only ever appended, so each length that the journal has had still names a set.
class Journal {
 public:
  Journal(Blob base, Width width);

  const Bitmap& base() const { return base_; }
  size_t length() const { return changes_.size(); }

  // False if the change is better made at once. `op` is not And.
  bool try_append(Op op, const Bitmap& change);

  // A new journal, whose base is this one's after the first `length` changes. That is not 0.
  Journal replay(size_t length) const;

 private:
  Blob apply(size_t length) const;

  Bitmap base_;
  Buffer<Blob> changes_;
  size_t change_bytes_ = 0;
  Op op_ = Op::Or;  // of all the changes
};

}  // namespace rb
