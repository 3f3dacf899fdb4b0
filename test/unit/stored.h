// Bytes as the server hands them to the engine.
#pragma once

#include <memory>

#include "unit/encoding.h"

namespace rb::test {

enum class Access { InMemory, OddAddress, Streamed, Prepared };

constexpr Access kAccesses[] = {Access::InMemory, Access::OddAddress, Access::Streamed,
                                Access::Prepared};

// Owns a copy that ends where its allocation does, so that the sanitizer sees any overrun.
class Stored {
 public:
  Stored(Bytes bytes, Width width, Access access = Access::InMemory);
  Stored(const Set& set, Width width) : Stored(encode(set, width), width) {}
  Stored(const Stored&) = delete;

  // In any form and by any access.
  static Stored any(Random& random, const Set& set, Width width);

  const Bitmap& bitmap() const { return bitmap_; }
  operator const Bitmap&() const { return bitmap_; }  // NOLINT(google-explicit-constructor)

  // What a streamed bitmap has asked for so far.
  size_t fetches() const { return fetches_; }
  size_t fetched_bytes() const { return fetched_bytes_; }

 private:
  static void fetch(void* origin, size_t offset, std::span<uint8_t> into);

  ByteString storage_;
  std::unique_ptr<uint8_t[]> window_;
  Bitmap bitmap_;
  size_t fetches_ = 0;
  size_t fetched_bytes_ = 0;
};

// One container's values in the given kind, likewise at the end of an allocation.
class StoredContainer {
 public:
  StoredContainer(const Set& lows, Kind kind, bool odd_address);
  StoredContainer(const StoredContainer&) = delete;

  const Container& operator*() const { return container_; }
  const Container* operator->() const { return &container_; }

 private:
  ByteString storage_;
  Container container_;
};

}  // namespace rb::test
