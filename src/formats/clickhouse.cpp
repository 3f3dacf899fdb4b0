#include "formats/clickhouse.h"

#include <strings.h>

#include "core/listing.h"
#include "formats/framing.h"

namespace rb::formats {

namespace {

enum Form : uint8_t { kSmall, kLarge };

constexpr uint32_t kMaxSmallCount = 32;

constexpr IntegerType kElementTypes[] = {
    {"UInt32", 32, false}, {"UInt64", 64, false}, {"UInt16", 16, false}, {"UInt8", 8, false},
    {"Int32", 32, true},   {"Int64", 64, true},   {"Int16", 16, true},   {"Int8", 8, true},
};

}  // namespace

IntegerType clickhouse_element_type(const char* name) {
  for (const IntegerType& type : kElementTypes) {
    if (strcasecmp(name, type.name) == 0) return type;
  }
  host::fail({.fault = Fault::InvalidParameter,
              .message = host::format("unknown ClickHouse element type \"%s\"", name),
              .hint = "Name the T of AggregateFunction(groupBitmap, T): UInt8, UInt16, UInt32, "
                      "UInt64, Int8, Int16, Int32 or Int64."});
}

Blob write_clickhouse(const Bitmap& bitmap, IntegerType element) {
  const std::optional<uint32_t> count = count_up_to(bitmap, kMaxSmallCount);
  if (!count) {
    return frame(bitmap, [](Blob& out, size_t size) {
      out.put(kLarge);
      put_varint(out, size);
    });
  }
  const size_t value_size = element.bits / 8;
  Blob out(2 + *count * value_size);
  out.put(kSmall);
  put_varint(out, *count);
  for (Listing listing(bitmap); listing.advance();) {
    for (const uint16_t low : listing.values()) {
      const Member member = listing.base() + low;
      std::memcpy(out.extend(value_size), &member, value_size);
    }
  }
  return out;
}

}  // namespace rb::formats
