#include "formats/clickhouse.h"

#include <cinttypes>

#include "formats/framing.h"

namespace rb::formats {

namespace {

enum Form : uint8_t { kSmall, kLarge };

constexpr uint32_t kMaxSmallCount = 32;

std::optional<TypedBitmap> read_small(Reader& in, IntegerType element) {
  const uint64_t count = in.take_varint();
  if (count > kMaxSmallCount) return in.refuse("The small form claims more than 32 members.");
  return read_list(in, element, count);
}

std::optional<TypedBitmap> read_large(Reader& in, IntegerType element) {
  const uint64_t length = in.take_varint();
  const size_t start = in.position();
  if (!in.expect(length)) return {};

  const std::optional<TypedBitmap> found = read_portable(in, element);
  if (!found) return {};
  if (in.position() - start != length) {
    in.refuse(host::format("The header states %" PRIu64 " bytes, but the bitmap takes %zu.", length,
                           in.position() - start));
  }
  if (element.bits >= 32) return found;
  if (const std::optional<Value> misfit = find_misfit(found->bitmap(), element, element)) {
    in.refuse(
        host::format("Member %s is out of range for type %s.", print_value(*misfit), element.name));
  }
  return found;
}

}  // namespace

std::optional<TypedBitmap> read_clickhouse(Reader& in, IntegerType element) {
  switch (in.take<uint8_t>()) {
    case kSmall: return read_small(in, element);
    case kLarge: return read_large(in, element);
    default: return in.refuse("The first byte is neither 0 (small form) nor 1 (large form).");
  }
}

Blob write_clickhouse(const Bitmap& bitmap, IntegerType element) {
  if (const std::optional<uint32_t> count = count_up_to(bitmap, kMaxSmallCount)) {
    Blob out(2 + *count * element.size());
    out.put(kSmall);
    out.put<uint8_t>(*count);
    append_list(out, bitmap, element);
    return out;
  }
  const Blob portable = write_portable(bitmap, element);
  return Header().put(kLarge).put_varint(portable.size()).prepend_to(portable);
}

}  // namespace rb::formats
