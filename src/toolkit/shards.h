// A bitmap cut into ranges of equal length, one at a time.
#pragma once

#include <optional>

#include "core/writer.h"

namespace rb {

class Shards {
 public:
  struct Shard {
    uint64_t number;  // any of its members divided by the length
    Blob members;
  };

  // `length` is at least 1.
  Shards(const Bitmap& bitmap, uint64_t length)
      : cursor_(bitmap), length_(length), width_(bitmap.width) {}

  // The next that has members.
  std::optional<Shard> next();

 private:
  Member first_left();
  void take_up_to(uint16_t last, Writer& writer);

  Cursor cursor_;
  uint64_t length_;
  Width width_;
  Container open_;      // the cursor's, once it has been read
  uint32_t taken_ = 0;  // of its values
};

}  // namespace rb
