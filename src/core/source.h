// Bytes that are either in memory, or fetched piece by piece into a window that stays in cache.
#pragma once

#include "core/buffer.h"
#include "core/bytes.h"

namespace rb {

// Raises the error for a stored value that does not parse.
[[noreturn, gnu::cold]] void fail_damaged(Problem problem);

constexpr Problem kTruncated = "The bytes end before the bitmap does.";

class Source {
 public:
  // No read() may be longer. The longest container is a little over half of this.
  static constexpr size_t kWindowSize = size_t{256} * 1024;

  using Fetch = void (*)(void* origin, size_t offset, std::span<uint8_t> into);

  explicit Source(Bytes bytes) : size_(bytes.size()), data_(bytes.data()), end_(bytes.size()) {}

  // `window` holds kWindowSize bytes, and is this source's alone while it is read.
  Source(size_t size, Fetch fetch, void* origin, uint8_t* window)
      : size_(size), fetch_(fetch), origin_(origin), window_(window), data_(window) {}

  size_t size() const { return size_; }
  bool in_memory() const { return end_ - begin_ == size_; }
  // All the bytes if they are in memory, and otherwise none.
  Bytes at_hand() const { return {data_, in_memory() ? size_ : 0}; }
  bool holds(size_t offset, size_t length) const { return offset + length <= size_; }

  // Valid until the next call to this source. Reading past the end is an error.
  const uint8_t* read(size_t offset, size_t length) const {
    if (offset < begin_ || offset + length > end_) [[unlikely]] {
      slide(offset, length);
    }
    return data_ + (offset - begin_);
  }

  // Of any length, and valid until the next keep().
  const uint8_t* keep(size_t offset, size_t length) const {
    return in_memory() ? read(offset, length) : keep_copy(offset, length);
  }

  void copy(size_t offset, size_t length, uint8_t* out) const;

  void release() const { kept_.release(); }

 private:
  void slide(size_t offset, size_t length) const;
  const uint8_t* keep_copy(size_t offset, size_t length) const;

  size_t size_;
  Fetch fetch_ = nullptr;
  void* origin_ = nullptr;
  uint8_t* window_ = nullptr;

  // `data_` shows the bytes from `begin_` to `end_`.
  const uint8_t* data_;
  mutable size_t begin_ = 0;
  mutable size_t end_ = 0;

  mutable Buffer<uint8_t> kept_;
  mutable size_t kept_offset_ = 0;
};

}  // namespace rb
