// Portable bytes from outside: validated whole, and tidied where other writers are lax.
#pragma once

#include "core/writer.h"

namespace rb {

struct Inspection {
  Problem problem = nullptr;

  // Where the bitmap ends. Whether anything may follow is for the caller to say.
  size_t end = 0;

  // Valid, and with nothing to repair: no wrong offset, wrong count on a run container, needless
  // run cookie, stray run flag, empty bucket, or buckets in Java's signed order.
  bool tidy = false;
};

// Allocates nothing, whatever sizes the bytes claim.
Inspection inspect(const Source& source, Width width, size_t at = 0);

// A tidy copy of bytes that passed inspection. Containers keep their kinds.
Blob tidy_copy(const Source& source, Width width, size_t at = 0);

// Appends a 32-bit bitmap that passed inspection as the members whose high half is `high`.
void append_bucket(Writer& writer, BucketHigh high, const Source& source, size_t at);

}  // namespace rb
