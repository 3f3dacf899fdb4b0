#include "unit/stored.h"

#include <algorithm>

namespace rb::test {

Stored::Stored(Bytes bytes, Width width, Access access)
    : storage_(bytes.size() + (access == Access::OddAddress)),
      bitmap_(Bytes(storage_).last(bytes.size()), width) {
  std::copy_backward(bytes.begin(), bytes.end(), storage_.end());
  if (access == Access::Prepared) prepare(bitmap_);
  if (access == Access::Streamed) {
    window_ = std::make_unique_for_overwrite<uint8_t[]>(Source::kWindowSize);
    bitmap_.source = Source(bytes.size(), fetch, this, window_.get());
  }
}

Stored Stored::any(Random& random, const Set& set, Width width) {
  return {encode(set, width, random.one_of(kForms)), width, random.one_of(kAccesses)};
}

void Stored::fetch(void* origin, size_t offset, std::span<uint8_t> into) {
  auto& stored = *static_cast<Stored*>(origin);
  ++stored.fetches_;
  stored.fetched_bytes_ += into.size();
  std::copy_n(stored.storage_.data() + offset, into.size(), into.data());
}

StoredContainer::StoredContainer(const Set& lows, Kind kind, bool odd_address) {
  const ByteString bytes = encode_container(lows, kind);
  storage_.resize(bytes.size() + odd_address);
  std::copy_backward(bytes.begin(), bytes.end(), storage_.end());
  container_ = {.data = storage_.data() + odd_address,
                .cardinality = static_cast<uint32_t>(lows.size()),
                .run_count = static_cast<uint16_t>(kind == Kind::Runs ? bytes.size() / 4 : 0),
                .kind = kind};
}

}  // namespace rb::test
