// Several bitmaps and a setting as one string of bytes: the flat state of an aggregate that needs
// more than one set. Each piece is its 32-bit size and then its bytes, and the setting comes first.
#pragma once

#include "core/bitmap.h"

namespace rb {

inline void append_piece(Blob& bundle, Bytes piece) {
  bundle.put(static_cast<uint32_t>(piece.size()));
  bundle.append(piece);
}

// Views of the bundle's bytes.
struct Bundle {
  // Checks the framing alone.
  Bundle(Bytes bytes, Width width);

  // Checks the number of bitmaps.
  void require_count(size_t count) const;

  // Checks each bitmap whole.
  void validate() const;

  Bytes setting;
  Buffer<Bitmap> bitmaps;
};

[[noreturn, gnu::cold]] void fail_invalid_state(Problem problem);

}  // namespace rb
