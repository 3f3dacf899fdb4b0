// The bytes of a result, laid out so that they become a server value without a copy.
#pragma once

#include "core/buffer.h"
#include "core/bytes.h"

namespace rb {

class Blob {
 public:
  // Room before the bytes, for the length word.
  static constexpr size_t kHeadroom = 4;
  static constexpr size_t kMaxSize = (size_t{1} << 30) - 1 - kHeadroom;

  static void require_fit(uint64_t size) {
    if (size > kMaxSize) [[unlikely]] {
      host::fail({.fault = Fault::TooLarge,
                  .message = "result exceeds the maximum size of a value (1 GB)",
                  .hint = "Work on a narrower range of members at a time."});
    }
  }

  explicit Blob(size_t expected_size = 0) {
    require_fit(expected_size);
    block_.reserve(kHeadroom + expected_size);
    block_.resize(kHeadroom);
  }

  uint8_t* block() const { return block_.data(); }
  uint8_t* data() const { return block_.data() + kHeadroom; }
  size_t size() const { return block_.size() - kHeadroom; }
  size_t capacity() const { return block_.capacity() - kHeadroom; }
  Bytes bytes() const { return {data(), size()}; }

  // Adds `count` uninitialized bytes and returns the first.
  uint8_t* extend(size_t count) {
    require_fit(size() + count);
    return block_.extend(count);
  }

  void append(Bytes more) { move_bytes(extend(more.size()), more.data(), more.size()); }

  template <class T>
  void put(T value) {
    store(extend(sizeof value), value);
  }

  void truncate(size_t size) { block_.resize(kHeadroom + size); }
  void release() { block_.release(); }

 private:
  Buffer<uint8_t> block_;
};

}  // namespace rb
