#include "toolkit/random_sample.h"

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/arithmetic.h"
#include "core/conversion.h"
#include "core/listing.h"
#include "core/lookup.h"
#include "core/transform.h"
#include "toolkit/chance.h"

namespace rb {

namespace {

// Past this many members of one container, listing it beats finding each.
constexpr size_t kMaxToFind = 16;

// The first `count` different draws below `bound`. A round draws only as many as are missing, so it
// cannot overshoot, and while `count` is at most half of `bound` it finds half of them or more.
Blob draw_places(uint64_t count, uint64_t bound, uint64_t seed, Width width) {
  Accumulator places(Op::Or, width);
  uint64_t drawn = 0;
  for (uint64_t missing = count; missing > 0; missing = count - places.cardinality()) {
    in_batches(missing, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) places.add(scale(splitmix64(seed, ++drawn), bound));
    });
    places.settle();
  }
  return places.finish();
}

// The members whose places, counted from 0, are in a set.
class Picker {
 public:
  explicit Picker(const Bitmap& bitmap) : cursor_(bitmap), writer_(bitmap.width) {}

  Blob pick(const Bitmap& places) {
    for (Listing listing(places); listing.advance();) {
      for (const uint16_t low : listing.values()) {
        const uint64_t place = listing.base() + low;
        if (place - passed_ >= cursor_.cardinality()) move_to(place);
        picked_.push(static_cast<uint16_t>(place - passed_));
      }
    }
    write_picked();
    picked_.release();
    listed_.release();
    return writer_.finish();
  }

 private:
  void move_to(uint64_t place) {
    write_picked();
    for (; place - passed_ >= cursor_.cardinality(); cursor_.next()) {
      passed_ += cursor_.cardinality();
    }
  }

  void write_picked() {
    if (picked_.empty()) return;
    const Container container = cursor_.container();
    if (picked_.size() <= kMaxToFind) {
      for (Low& index : picked_) index = value_at(container, index);
    } else {
      const Values values = list_values(container, listed_);
      for (Low& index : picked_) index = values[index];
    }
    alignas(64) static ContainerBuffer room;
    writer_.append(cursor_.key(), smallest(Container::array(picked_.span()), room));
    picked_.resize(0);
  }

  Cursor cursor_;
  Writer writer_;
  uint64_t passed_ = 0;  // the members before the cursor
  Buffer<Low> picked_;   // places in the cursor's container, and then the values there
  Buffer<Low> listed_;
};

}  // namespace

Blob sample(const Bitmap& bitmap, uint64_t count, uint64_t seed) {
  const uint64_t size = cardinality(bitmap);
  if (count >= size) return copy_of(bitmap);

  // For more than half, those to leave out are drawn.
  const uint64_t draws = std::min(count, size - count);
  Blob::require_fit(std::min(draws * sizeof(Low), size / 8));
  Blob places = draw_places(draws, size, seed, bitmap.width);
  Blob drawn = Picker(bitmap).pick({places.bytes(), bitmap.width});
  places.release();
  if (draws == count) return drawn;

  const Blob rest = combine(Op::AndNot, bitmap, {drawn.bytes(), bitmap.width});
  drawn.release();
  return rest;
}

}  // namespace rb
