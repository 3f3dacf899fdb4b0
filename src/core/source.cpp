#include "core/source.h"

#include <algorithm>

namespace rb {

namespace {

// A fetch costs about as much as copying this many bytes, whatever its length.
constexpr size_t kFetchCost = size_t{32} * 1024;

// Enough for the directory of 30 million dense ids.
constexpr size_t kFirstFetch = 3900;

}  // namespace

void fail_damaged(Problem problem) {
  host::fail({.fault = Fault::DamagedValue,
              .message = "stored bitmap is damaged",
              .detail = problem,
              .hint = "Releases before 1.2 stored bytes without validating them. Rewrite the value "
                      "as roaringbitmap_send(value)::roaringbitmap, or the same with "
                      "roaringbitmap64. If that fails too, rebuild it from its source."});
}

void Source::slide(size_t offset, size_t length) const {
  if (!holds(offset, length)) fail_damaged(kTruncated);
  host::check_interrupts();

  // A reader that moves on steadily gets ever longer fetches; one that jumps gets what it asks for.
  size_t ahead = 0;
  if (end_ == 0) {
    ahead = size_ <= kFetchCost ? size_ : kFirstFetch;
    if (size_ <= kFetchCost) offset = 0;
  } else if (offset >= begin_ && offset <= end_ + (end_ - begin_)) {
    ahead = std::max(kFetchCost, 8 * (end_ - begin_));
  }
  const size_t fetched = std::min({std::max(length, ahead), size_ - offset, kWindowSize});

  begin_ = end_ = 0;
  fetch_(origin_, offset, {window_, fetched});
  begin_ = offset;
  end_ = offset + fetched;
}

const uint8_t* Source::keep_copy(size_t offset, size_t length) const {
  if (offset != kept_offset_ || length > kept_.size()) {
    kept_.resize(length);
    kept_offset_ = offset;
    copy(offset, length, kept_.data());
  }
  return kept_.data();
}

void Source::copy(size_t offset, size_t length, uint8_t* out) const {
  if (!holds(offset, length)) fail_damaged(kTruncated);
  if (length <= kFetchCost || (offset >= begin_ && offset + length <= end_)) {
    move_bytes(out, read(offset, length), length);
    return;
  }
  in_batches(length, [&](size_t begin, size_t end) {
    fetch_(origin_, offset + begin, {out + begin, end - begin});
  });
}

}  // namespace rb
