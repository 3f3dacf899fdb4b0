#include "toolkit/split.h"

#include "core/arithmetic.h"
#include "core/listing.h"
#include "toolkit/chance.h"

namespace rb {

namespace {

// Runs fall apart, so a small value can have vast parts. The directories tell that at once.
uint64_t expected_bytes(const Bitmap& bitmap, uint64_t parts) {
  uint64_t bytes = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const uint64_t count = cursor.cardinality();
    bytes += std::min(count * sizeof(Low), parts * kBitsetBytes) +
             std::min(count, parts) * Groups::kBytesForContainer;
  }
  return bytes;
}

}  // namespace

Groups split(const Bitmap& bitmap, uint32_t parts, uint64_t seed) {
  Groups groups(bitmap.width);
  while (groups.size() < parts) groups.add_group();
  if (parts == 1) {
    for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
      groups.append(0, cursor.key(), cursor.container());
    }
    return groups;
  }
  Groups::require_fit(expected_bytes(bitmap, parts));

  // Without this step, seeds that differ by the generator's increment would only shift the groups.
  const uint64_t stream = splitmix64(seed, 1);
  for (Listing listing(bitmap); listing.advance();) {
    const uint64_t base = to_signed(listing.base(), bitmap.width);
    groups.deal(key_of(listing.base()), listing.values(),
                [=](uint16_t value) { return scale(splitmix64(stream, base + value), parts); });
  }
  return groups;
}

}  // namespace rb
