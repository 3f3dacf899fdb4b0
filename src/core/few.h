// Bitmaps of a few members that share a key, as rows of tags are. Recognizing one takes a tenth of
// the instructions that opening a cursor does, and on such rows that is most of the work.
#pragma once

#include "core/bitmap.h"
#include "core/kernels.h"

namespace rb {

struct Few {
  Key key;
  Values values;

  explicit operator bool() const { return !values.empty(); }
  Container container() const { return Container::array(values); }
};

// False for any other shape. Only the directory is checked.
[[gnu::always_inline]] inline Few peek_few(const Bitmap& bitmap) {
  const size_t prefix = first_bucket_at(bitmap.width);
  const size_t head = prefix + sizeof(LoneDirectory);
  const Bytes bytes = bitmap.source.at_hand();
  if (bytes.size() < head) return {};

  const uint8_t* bucket = bytes.data() + prefix;
  const auto& directory = *reinterpret_cast<const LoneDirectory*>(bucket);
  const Values values{reinterpret_cast<const Low*>(bytes.data() + head),
                      directory.descriptor.cardinality()};
  if (!directory.is_sound() || bytes.size() != head + values.size_bytes() ||
      values.size() > kMaxFew) {
    return {};
  }
  Key key = directory.descriptor.key;
  if (prefix != 0) {
    if (load<BucketCount>(bytes.data()) != 1) return {};
    key |= Key{load<BucketHigh>(bucket - sizeof(BucketHigh))} << 16;
  }
  return {key, values};
}

// False too for damaged values, which are a cursor's to report.
inline Few as_few(const Bitmap& bitmap) {
  const Few few = peek_few(bitmap);
  return few.values.size() <= 1 || is_ascending(few.values) ? few : Few{};
}

// True if both sides are sound and have the same key.
struct FewPair {
  [[gnu::always_inline]] FewPair(Few first, Few second) : left(first), right(second) {
    if (left && right && left.key == right.key) {
      matches = kernels->match_few(left.values, right.values);
    }
  }
  [[gnu::always_inline]] FewPair(const Bitmap& first, const Bitmap& second)
      : FewPair(peek_few(first), peek_few(second)) {}

  explicit operator bool() const { return matches != kDisordered; }

  Few left;
  Few right;
  uint64_t matches = kDisordered;
};

// The bytes that every writer gives the empty set.
inline bool is_plainly_empty(const Bitmap& bitmap) {
  const Bytes bytes = bitmap.source.at_hand();
  return bytes.size() == sizeof(uint64_t) &&
         load<uint64_t>(bytes.data()) == empty_bytes(bitmap.width);
}

}  // namespace rb
