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
  const Form form = random.among({Form::Smallest, Form::NoRuns, Form::AllRuns, Form::Alternating});
  return {encode(set, width, form), width, kAccesses[random.below(std::size(kAccesses))]};
}

void Stored::fetch(void* origin, size_t offset, std::span<uint8_t> into) {
  auto& stored = *static_cast<Stored*>(origin);
  ++stored.fetches_;
  stored.fetched_bytes_ += into.size();
  std::copy_n(stored.storage_.data() + offset, into.size(), into.data());
}

}  // namespace rb::test
