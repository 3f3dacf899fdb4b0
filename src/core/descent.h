// The members of a bitmap in descending order.
#pragma once

#include "core/listing.h"
#include "core/lookup.h"
#include "core/ranges.h"

namespace rb {

// Cursors only go forwards, so this takes pages from the top. Each costs a walk of the directories:
// they start small, for a reader who stops early, and grow with the bitmap's size.
class Descent {
 public:
  explicit Descent(const Bitmap& bitmap) : bitmap_(bitmap) {}

  std::optional<Member> next() {
    if (page_.empty()) [[unlikely]] {
      if (!turn_page()) return {};
    }
    const Member member = page_.back();
    page_.resize(page_.size() - 1);
    return member;
  }

 private:
  static constexpr uint64_t kFirstPage = 1024;

  bool turn_page() {
    if (ended_) return false;
    const uint64_t longest = std::max<uint64_t>(kContainerSpan, bitmap_.source.size() / 32);
    const uint64_t limit = std::clamp(8 * passed_, kFirstPage, longest);
    Blob blob = select(bitmap_, {0, max_member(bitmap_.width)},
                       {.limit = limit, .offset = passed_, .from_top = true});
    const Bitmap page(blob.bytes(), bitmap_.width);
    page_.resize(cardinality(page));
    list_members(page, page_.data());
    blob.release();
    passed_ += page_.size();
    ended_ = page_.size() < limit;
    return !page_.empty();
  }

  const Bitmap& bitmap_;
  Buffer<Unaligned<Member>> page_;
  uint64_t passed_ = 0;
  bool ended_ = false;
};

}  // namespace rb
