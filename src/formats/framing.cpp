#include "formats/framing.h"

#include <utility>

#include "core/intake.h"
#include "core/listing.h"
#include "core/lookup.h"
#include "core/member_list.h"
#include "core/transform.h"

namespace rb::formats {

namespace {

// Bytes are checked after they are copied, so that a stored value is fetched only once.
Blob copy_from(const Source& source, size_t from, Bytes prefix = {}) {
  const size_t size = source.size() - from;
  Blob copy(std::min(size + Header::kMaxSize, Blob::kMaxSize));
  copy.append(prefix);
  if (size > 0) source.copy(from, size, copy.extend(size));
  return copy;
}

// If the bytes begin with a valid bitmap, leaves a tidy one and nothing else.
Inspection tidy_up(Blob& portable, Width width) {
  const Source source(portable.bytes());
  const Inspection found = inspect(source, width);
  if (found.problem) return found;
  if (found.tidy) {
    portable.truncate(found.end);
  } else {
    std::exchange(portable, tidy_copy(source, width)).release();
  }
  return found;
}

// `copy` ends with what remains of `in`.
std::optional<TypedBitmap> accept(Reader& in, IntegerType type, Blob copy) {
  const size_t prefix_size = copy.size() - in.remaining();
  const Inspection found = tidy_up(copy, type.width());
  if (found.problem) {
    copy.release();
    return in.refuse(found.problem);
  }
  in.skip(found.end - prefix_size);
  return TypedBitmap{copy, type};
}

// Signed types are sign-extended.
template <class Unsigned>
void take_members(Reader& in, IntegerType type, uint32_t count, MemberList& members) {
  in_batches(count, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto bits = in.take<Unsigned>();
      const auto with_sign = static_cast<std::make_signed_t<Unsigned>>(bits);
      members.add(type.is_signed ? type.member_for(with_sign) : bits);
    }
  });
}

}  // namespace

Blob write_portable(const Bitmap& bitmap, IntegerType type) {
  Blob copy = copy_from(bitmap.source, 0);
  if (const Problem problem = tidy_up(copy, type.width()).problem) fail_damaged(problem);
  return copy;
}

std::optional<TypedBitmap> read_portable(Reader& in, IntegerType type) {
  if (!in.ok()) return {};
  return accept(in, type, copy_from(in.source(), in.position()));
}

std::optional<TypedBitmap> read_buckets(Reader& in, IntegerType type, BucketCount count,
                                        void (*adapt)(Blob& portable)) {
  if (!in.ok()) return {};
  const Bytes prefix{reinterpret_cast<const uint8_t*>(&count), sizeof count};
  Blob copy = copy_from(in.source(), in.position(), prefix);
  if (adapt) adapt(copy);
  return accept(in, type, copy);
}

bool is_low_bucket_alone(const Blob& portable64) {
  const uint8_t* bytes = portable64.data();
  return load<BucketCount>(bytes) == 1 && load<BucketHigh>(bytes + sizeof(BucketCount)) == 0;
}

Blob reframe(TypedBitmap set, Width width) {
  if (width == set.type.width()) return set.portable;
  if (width == Width::Bits32) {
    if (is_low_bucket_alone(set.portable)) {
      return Header().prepend_to(set.portable, kLowBucketPrefix);
    }
  } else if (const std::optional<Member> last = largest_member(set.bitmap());
             last && set.type.value_of(*last) >= 0) {
    return Header().put<BucketCount>(1).put<BucketHigh>(0).prepend_to(set.portable);
  }
  // The set is empty or has negative members.
  const Blob changed = change_width(set.bitmap(), width);
  set.portable.release();
  return changed;
}

void append_list(Blob& out, const Bitmap& bitmap, IntegerType type) {
  for (Listing listing(bitmap); listing.advance();) {
    for (const uint16_t low : listing.values()) {
      const Member member = listing.base() + low;
      std::memcpy(out.extend(type.size()), &member, type.size());
    }
  }
}

std::optional<TypedBitmap> read_list(Reader& in, IntegerType type, uint32_t count) {
  if (!in.expect(count * type.size())) return {};
  MemberList members(type.width());
  switch (type.bits) {
    case 8: take_members<uint8_t>(in, type, count, members); break;
    case 16: take_members<uint16_t>(in, type, count, members); break;
    case 32: take_members<uint32_t>(in, type, count, members); break;
    default: take_members<uint64_t>(in, type, count, members);
  }
  return TypedBitmap{members.build(), type};
}

std::optional<uint32_t> count_up_to(const Bitmap& bitmap, uint32_t limit) {
  uint32_t count = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    count += cursor.cardinality();
    if (count > limit) return {};
  }
  return count;
}

Blob Header::prepend_to(Blob body, size_t replaced) const {
  const size_t kept = body.size() - replaced;
  if (size_ > replaced) body.extend(size_ - replaced);
  move_bytes(body.data() + size_, body.data() + replaced, kept);
  std::memcpy(body.data(), bytes_, size_);
  body.truncate(size_ + kept);
  return body;
}

}  // namespace rb::formats
