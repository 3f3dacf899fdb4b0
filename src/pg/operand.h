// A datum opened for reading, in the cheapest way that its storage allows.
#pragma once

#include "core/bitmap.h"
#include "pg/compat.h"

namespace rb::pg {

// In memory, a value is read in place. From TOAST, only the parts asked for are fetched.
class Operand {
 public:
  enum class Lifetime {
    // It may come from the cache, and must be done with before the current memory context is.
    Call,
    // It lasts as long as the datum and the memory context that are current now.
    Own,
  };

  // `window` may lend Source::kWindowSize bytes; without it, some are allocated when needed.
  Operand(Datum datum, Width width, Lifetime lifetime, uint8_t* window = nullptr)
      : value_(reinterpret_cast<varlena*>(DatumGetPointer(datum))), bitmap_(Bytes{}, width) {
    if (VARATT_IS_EXTERNAL(value_) || VARATT_IS_COMPRESSED(value_)) [[unlikely]] {
      open_toasted(lifetime, window);
    } else {
      bitmap_.source = Source(bytes_of(value_));
    }
  }

  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;

  Bitmap& bitmap() { return bitmap_; }

  // Frees what reading took. Index support functions and sorts have no context to do that.
  void close() {
    if (toasted_) [[unlikely]] {
      close_toasted();
    }
  }

  static Bytes bytes_of(varlena* value) {
    return {reinterpret_cast<const uint8_t*>(VARDATA_ANY(value)), VARSIZE_ANY_EXHDR(value)};
  }

 private:
  static void fetch(void* operand, size_t offset, std::span<uint8_t> into);
  void open_toasted(Lifetime lifetime, uint8_t* window);
  void close_toasted();

  varlena* value_;
  Bitmap bitmap_;
  void* allocated_ = nullptr;
  size_t cost_ = 0;
  bool toasted_ = false;
  bool charged_ = false;
};

// Whether the value is stored out of line, and not compressed.
bool can_read_parts(varlena* value);

// All the bytes of a value that is compressed or stored out of line, in the current context.
Bytes read_whole(varlena* value);

inline Datum to_datum(const Blob& blob) {
  static_assert(Blob::kHeadroom == VARHDRSZ && Blob::kMaxSize + VARHDRSZ == MaxAllocSize);
  SET_VARSIZE(blob.block(), blob.size() + VARHDRSZ);
  return PointerGetDatum(blob.block());
}

}  // namespace rb::pg
