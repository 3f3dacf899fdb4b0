#include "formats/java_map.h"

#include "formats/framing.h"

namespace rb::formats {

namespace {

enum Order : uint8_t { kUnsigned, kSigned };

// Reverses the bytes of each bucket's high half. It stops at damage, which validation then names.
void swap_high_halves(Blob& portable) {
  const Source source(portable.bytes());
  size_t at = sizeof(BucketCount);
  for (auto left = load<BucketCount>(portable.data()); left > 0; --left) {
    host::check_interrupts();
    Directory directory;
    if (read_directory(source, at + sizeof(BucketHigh), directory)) return;
    store(portable.data() + at, __builtin_bswap32(load<BucketHigh>(portable.data() + at)));

    at += sizeof(BucketHigh) + directory.size;
    for (uint32_t i = 0; i < directory.count; ++i) {
      if (!source.holds(at, sizeof(Low))) return;
      at += stored_size(source, at, directory, i);
    }
  }
}

}  // namespace

std::optional<TypedBitmap> read_java_map(Reader& in, IntegerType type) {
  if (in.take<uint8_t>() > kSigned) {
    return in.refuse("The first byte is neither 0 (unsigned order) nor 1 (signed order).");
  }
  const uint32_t count = __builtin_bswap32(in.take<uint32_t>());
  return read_buckets(in, type, count, swap_high_halves);
}

Blob write_java_map(const Bitmap& bitmap, IntegerType type) {
  Blob portable = write_portable(bitmap, type);
  swap_high_halves(portable);
  const uint32_t count = load<BucketCount>(portable.data());
  return Header()
      .put(kUnsigned)
      .put(__builtin_bswap32(count))
      .prepend_to(portable, sizeof(BucketCount));
}

}  // namespace rb::formats
