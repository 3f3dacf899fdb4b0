// What most foreign formats are made of: a header, then portable bytes or a plain list.
#pragma once

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

// Portable bytes that are validated and tidy, for other systems check little and stumble on a
// needless run cookie.
Blob write_portable(const Bitmap& bitmap, IntegerType type);
std::optional<TypedBitmap> read_portable(Reader& in, IntegerType type);

// The `count` buckets of a 64-bit bitmap. `adapt` may first rewrite a copy that has the portable
// count in front.
std::optional<TypedBitmap> read_buckets(Reader& in, IntegerType type, BucketCount count,
                                        void (*adapt)(Blob& portable) = nullptr);

// A 64-bit bitmap whose members are all below 2^32 is a 32-bit one behind this many bytes.
constexpr size_t kLowBucketPrefix = first_bucket_at(Width::Bits64);
bool is_low_bucket_alone(const Blob& portable64);

// The same values at `width`, which must hold them. Uses up `set`, whose bytes it mostly reuses.
Blob reframe(TypedBitmap set, Width width);

// The members in ascending order, each as long as `type`.
void append_list(Blob& out, const Bitmap& bitmap, IntegerType type);

// `count` such members, in any order.
std::optional<TypedBitmap> read_list(Reader& in, IntegerType type, uint32_t count);

// The cardinality, if it is at most `limit`. Looks no further than it must.
std::optional<uint32_t> count_up_to(const Bitmap& bitmap, uint32_t limit);

// The few bytes that go in front of portable ones.
class Header {
 public:
  static constexpr size_t kMaxSize = 12;

  template <class T>
  Header& put(T value) {
    store(bytes_ + size_, value);
    size_ += sizeof value;
    return *this;
  }

  // Unsigned LEB128.
  Header& put_varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) put<uint8_t>(value | 0x80);
    return put<uint8_t>(value);
  }

  // Puts the header in place of the first `replaced` bytes of `body`.
  Blob prepend_to(Blob body, size_t replaced = 0) const;

 private:
  uint8_t bytes_[kMaxSize];
  size_t size_ = 0;
};

}  // namespace rb::formats
