#include "formats/doris.h"

#include "core/intake.h"
#include "core/lookup.h"
#include "formats/framing.h"

namespace rb::formats {

namespace {

enum Code : uint8_t {
  kEmpty = 0,
  kSingle32 = 1,
  kBitmap32 = 2,
  kSingle64 = 3,
  kBitmap64 = 4,
  kShortList = 5,
  kLongList = 10,
  kNative32 = 12,
  kNative64 = 13,
};

// CRoaring's own serialization begins with one of these.
enum NativeForm : uint8_t { kNativeList = 1, kNativePortable = 2 };

constexpr uint32_t kMaxShortList = 32;

std::optional<TypedBitmap> read_short_list(Reader& in) {
  const auto count = in.take<uint8_t>();
  if (count > kMaxShortList) return in.refuse("A list of type 5 claims more than 32 members.");
  return read_list(in, kUInt64, count);
}

void read_native_bucket(Reader& in, BucketHigh high, Writer& writer) {
  const auto form = in.take<uint8_t>();
  if (form == kNativeList) {
    std::optional<TypedBitmap> list = read_list(in, kUInt32, in.take<uint32_t>());
    if (!list) return;
    append_bucket(writer, high, Source(list->portable.bytes()), 0);
    list->portable.release();
  } else if (form == kNativePortable) {
    const Inspection found = inspect(in.source(), Width::Bits32, in.position());
    if (found.problem) {
      in.refuse(found.problem);
      return;
    }
    append_bucket(writer, high, in.source(), in.position());
    in.skip(found.end - in.position());
  } else {
    in.refuse("A bitmap in CRoaring's native form begins with neither 1 nor 2.");
  }
}

std::optional<TypedBitmap> read_native32(Reader& in) {
  Writer writer(Width::Bits32, in.remaining());
  read_native_bucket(in, 0, writer);
  return TypedBitmap{writer.finish(), kUInt32};
}

std::optional<TypedBitmap> read_native64(Reader& in) {
  Writer writer(Width::Bits64, in.remaining());
  int64_t previous = -1;
  for (uint64_t left = in.take_varint(); left > 0 && in.ok(); --left) {
    host::check_interrupts();
    const auto high = in.take<BucketHigh>();
    if (high <= previous) return in.refuse(kUnsortedBuckets);
    read_native_bucket(in, high, writer);
    previous = high;
  }
  return TypedBitmap{writer.finish(), kUInt64};
}

Blob write_tiny(std::optional<Member> member) {
  Blob out(1 + sizeof(Member));
  if (!member) {
    out.put(kEmpty);
  } else if (*member <= UINT32_MAX) {
    out.put(kSingle32);
    out.put<uint32_t>(*member);
  } else {
    out.put(kSingle64);
    out.put(*member);
  }
  return out;
}

}  // namespace

std::optional<TypedBitmap> read_doris(Reader& in, IntegerType) {
  switch (const auto code = in.take<uint8_t>()) {
    case kEmpty: return read_list(in, kUInt32, 0);
    case kSingle32: return read_list(in, kUInt32, 1);
    case kBitmap32: return read_portable(in, kUInt32);
    case kSingle64: return read_list(in, kUInt64, 1);
    case kBitmap64: return read_buckets(in, kUInt64, in.take_varint());
    case kShortList: return read_short_list(in);
    case kLongList: return read_list(in, kUInt64, in.take<uint32_t>());
    case kNative32: return read_native32(in);
    case kNative64: return read_native64(in);
    default: return in.refuse(host::format("The first byte, %d, is not a type code.", code));
  }
}

Blob write_doris(const Bitmap& bitmap, IntegerType type) {
  if (count_up_to(bitmap, 1)) return write_tiny(member_at(bitmap, 0));

  const Blob portable = write_portable(bitmap, type);
  if (type.width() == Width::Bits32) return Header().put(kBitmap32).prepend_to(portable);
  if (is_low_bucket_alone(portable)) {
    return Header().put(kBitmap32).prepend_to(portable, kLowBucketPrefix);
  }
  const auto count = load<BucketCount>(portable.data());
  return Header().put(kBitmap64).put_varint(count).prepend_to(portable, sizeof count);
}

}  // namespace rb::formats
